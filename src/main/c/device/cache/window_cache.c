/* Moves the bytes of windows: directly where the host's pages are shared, and otherwise by asking the host. */
#include "window_cache.h"

#include <sys/mman.h>

#include "device/base/death.h"
#include "device/base/host.h"
#include "device/base/runtime_call.h"

#define FOR_EACH_WINDOW(window) for (struct window_cache *window = windows; window; window = window->next)
/* Holds a window until the end of the block. */
#define HOLD(window) __attribute__((cleanup(release), unused)) struct hold hold_ = hold(window)

static struct window_cache *_Atomic windows;

/* Stands in for a window's own lock while the host moves its bytes. It is taken before that lock. */
static pthread_mutex_t hosts_turn = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

struct hold {
    struct window_cache *window;
    bool has_hosts_turn;
};

static struct hold hold(struct window_cache *window) {
    pthread_mutex_lock(&window->lock);
    bool needs_host = window->key && window->copy.host == NULL;
    if (needs_host) {
        pthread_mutex_unlock(&window->lock);
        pthread_mutex_lock(&hosts_turn);
        pthread_mutex_lock(&window->lock);
    }
    return (struct hold){window, needs_host};
}

static void release(const struct hold *hold) {
    pthread_mutex_unlock(&hold->window->lock);
    if (hold->has_hosts_turn)
        pthread_mutex_unlock(&hosts_turn);
}

/* The window is held, and may be closed on return. */
static void ask_host(struct window_cache *window, enum emu_request op, struct emu_pages pages, const char *function) {
    struct emu_message request = {.op = op, .arg = {window->key, pages.first, pages.end}};
    if (request.arg[0] == 0)
        return;
    pthread_mutex_unlock(&window->lock);
    request_host(&request, function);
    pthread_mutex_lock(&window->lock);
}

struct window_cache *window_cache_find(uint32_t key) {
    FOR_EACH_WINDOW (window) {
        if (window->key == key)
            return window;
    }
    return NULL;
}

struct window_cache *window_cache_at(uintptr_t address) {
    FOR_EACH_WINDOW (window) {
        if (window->key && address - (uintptr_t)window->copy.cached < window->copy.length)
            return window;
    }
    return NULL;
}

static struct window_cache *unused_record(void) {
    struct window_cache *window = window_cache_find(0);
    if (window == NULL) {
        window = device_alloc(sizeof(*window));
        pthread_mutex_init(&window->lock, NULL);
        window->next = windows;
        windows = window;
    }
    return window;
}

void window_cache_add(const uint64_t *fields) {
    struct window_cache *window = unused_record();
    uintptr_t address = fields[EMU_WINDOW_ADDRESS], lead = address % (uintptr_t)getpagesize();
    size_t length = fields[EMU_WINDOW_LENGTH];
    uint64_t shared_pages = fields[EMU_WINDOW_SHARED_PAGES];
    char *host = shared_pages ? map_memory(EMU_FD_HOST_PAGES, 0, length, shared_pages) : NULL;
    /* The runtime needs a view of the copy in which no page is protected. */
    char *cached = fields[EMU_WINDOW_LEARNS_HOT_PAGES] ? (char *)map_heap_again(address - lead, lead + length) + lead
                                                       : (char *)address;
    pthread_mutex_lock(&window->lock);
    window->copy = emu_window_copy_at(host, cached, (void *)fields[EMU_WINDOW_LEDGER], length, device.checked);
    window->host_address = fields[EMU_WINDOW_HOST_ADDRESS];
    window->is_writable = fields[EMU_WINDOW_IS_WRITABLE];
    if (fields[EMU_WINDOW_LEARNS_HOT_PAGES])
        hot_pages_start(window, address);
    window->key = (uint32_t)fields[EMU_WINDOW_KEY];
    pthread_mutex_unlock(&window->lock);
}

void window_cache_remove(uint32_t key) {
    struct window_cache *window = window_cache_find(key);
    if (window == NULL)
        return;
    const struct emu_window_copy *copy = &window->copy;
    /* First, so that a thread which polls the window leaves its lock alone. */
    window->key = 0;
    pthread_mutex_lock(&window->lock);
    window->closings++;
    if (window->guarded_address) {
        hot_pages_stop(window);
        munmap((char *)copy->cached - copy->lead, copy->lead + copy->length);
    }
    if (copy->host)
        munmap(copy->host, copy->length);
    pthread_mutex_unlock(&window->lock);
}

/* Returns whether the host had changed anything. If the pages are not shared, the caller asks the host. */
static bool invalidate_here(struct window_cache *window) {
    hot_pages_count_fence(window);
    window->invalidations++;
    return window->copy.host && emu_window_invalidate(&window->copy, EMU_ALL_PAGES);
}

uint64_t window_cache_open(uint32_t key, uint64_t address, const char *function) {
    pthread_mutex_lock(&hosts_turn);
    uint64_t pointer = request_host(&(struct emu_message){.op = EMU_OPEN_WINDOW, .arg = {key, address}}, function);
    pthread_mutex_unlock(&hosts_turn);
    /* The command that adds the window may be among them. */
    await_deferred_commands();
    struct window_cache *window = window_cache_find(key);
    if (window) {
        HOLD(window);
        if (window->key == key)
            invalidate_here(window);
    }
    return pointer;
}

bool window_cache_has_stores(uint32_t key) {
    struct window_cache *window = key ? window_cache_find(key) : NULL;
    if (window == NULL)
        return false;
    HOLD(window);
    return window->key == key && window->is_writable && emu_window_has_stores(&window->copy);
}

/*
 * It does not wait for the host, so it may be called under the runtime's lock. While the host moves a window's bytes
 * they look like stores, so then the answer is no.
 */
bool window_cache_has_stores_in(struct emu_segment range) {
    struct window_cache *window = range.key ? window_cache_find(range.key) : NULL;
    if (window == NULL)
        return false;
    bool has_hosts_turn = pthread_mutex_trylock(&hosts_turn) == 0;
    pthread_mutex_lock(&window->lock);
    const struct emu_window_copy *copy = &window->copy;
    uint64_t offset = range.address - window->host_address;
    bool has_stores =
        window->key == range.key && (copy->host || has_hosts_turn) && offset < copy->length &&
        range.length <= copy->length - offset &&
        memcmp((const char *)copy->cached + offset, (const char *)copy->clean + offset, range.length) != 0;
    pthread_mutex_unlock(&window->lock);
    if (has_hosts_turn)
        pthread_mutex_unlock(&hosts_turn);
    return has_stores;
}

static void write_back_held(struct window_cache *window, const char *function) {
    if (window->copy.host)
        emu_window_write_back(&window->copy);
    else if (emu_window_has_stores(&window->copy))
        ask_host(window, EMU_WINDOW_WRITEBACK, EMU_ALL_PAGES, function);
    hot_pages_count_fence(window);
}

void window_cache_flush(uint32_t key, const char *function) {
    struct window_cache *window = key ? window_cache_find(key) : NULL;
    if (window == NULL)
        return;
    HOLD(window);
    if (window->key == key && window->is_writable)
        write_back_held(window, function);
}

static void write_back_one(struct window_cache *window, const char *function) {
    if (window->key == 0)
        return;
    HOLD(window);
    if (window->key && window->is_writable)
        write_back_held(window, function);
    else if (window->key)
        RULE(!emu_window_has_stores(&window->copy), "%s: the kernel stored through a window onto a read-only mmap",
             function);
}

void window_cache_write_back(struct window_cache *only, const char *function) {
    if (only) {
        write_back_one(only, function);
        return;
    }
    FOR_EACH_WINDOW (window)
        write_back_one(window, function);
}

/* One request serves all the windows that need the host. */
static bool invalidate_all(const char *function) {
    bool has_changes = false, needs_host = false;
    pthread_mutex_lock(&hosts_turn);
    FOR_EACH_WINDOW (window) {
        HOLD(window);
        if (window->key) {
            has_changes |= invalidate_here(window);
            needs_host |= window->copy.host == NULL;
        }
    }
    if (needs_host)
        request_host(&(struct emu_message){.op = EMU_WINDOW_INVALIDATE, .arg = {0, 0, SIZE_MAX}}, function);
    pthread_mutex_unlock(&hosts_turn);
    return has_changes || needs_host;
}

bool window_cache_invalidate(struct window_cache *only, const char *function) {
    if (only == NULL)
        return invalidate_all(function);
    if (only->key == 0)
        return false;
    HOLD(only);
    if (only->key == 0)
        return false;
    bool has_changes = invalidate_here(only);
    if (only->copy.host)
        return has_changes;
    ask_host(only, EMU_WINDOW_INVALIDATE, EMU_ALL_PAGES, function);
    return true;
}

static bool warm(struct window_cache *window, uintptr_t address) {
    bool are_outdated;
    uint64_t closings = window->closings;
    struct emu_pages pages = hot_pages_warm(window, address, &are_outdated);
    if (are_outdated && window->copy.host)
        emu_window_invalidate(&window->copy, pages);
    else if (are_outdated)
        ask_host(window, EMU_WINDOW_INVALIDATE, pages, "an access through a window");
    return window->closings != closings || hot_pages_admit_kernels(window, pages);
}

bool window_cache_take_fault(uintptr_t address) {
    RUNTIME_CALL();
    FOR_EACH_WINDOW (window) {
        if (window->guarded_address == 0)
            continue;
        HOLD(window);
        if (hot_pages_guard(window, address))
            return window->key == 0 || warm(window, address);
    }
    /* Only windows protect pages of the heap, so this one has been closed since the fault. */
    return is_in_heap(address);
}
