/* Accesses through windows: a thread has one at a time, and must invalidate it before it loads. */
#include "device/base/hazard.h"
#include "device/base/runtime_call.h"
#include "watched.h"

struct window {
    struct link link;
    uint64_t start, size;
};

static struct link windows = LIST_INIT(windows);

void windows_add(uint64_t address, uint64_t size) {
    struct window *window = device_alloc(sizeof(*window));
    window->start = address;
    window->size = size;
    list_append(&windows, &window->link);
}

void windows_remove(uint64_t address) {
    FOR_EACH (window, struct window, link, &windows) {
        if (window->start == address) {
            list_remove(&window->link);
            free(window);
        }
    }
}

void check_move_window(uint64_t pointer) {
    LOCKED_CALL();
    watched->has_moved_window = true;
    watched->window_size = 0;
    FOR_EACH (window, struct window, link, &windows) {
        if (pointer - window->start < window->size) {
            watched->window_start = window->start;
            watched->window_size = window->size;
        }
    }
    check_hear_outside();
    /* An access that the thread has made before must be looked at again. */
    tick(watched);
}

void check_invalidate_window(void) {
    frames_note_fence(true);
    watched->has_invalidated = true;
    watched->early_poll = NULL;
}

void windows_check(uintptr_t address, uint64_t size, uint64_t kind, const void *caller) {
    /* What a thread finds in its window before it has opened one is not known. */
    if (watched->has_moved_window && address - watched->window_start >= watched->window_size) {
        REPORT(RULE_MOVED_WINDOW, caller,
               "this pointer is into a window that the thread has left. A thread has one window, and opening another, "
               "or a get or a set on an event that the host waits for, moves it. Take the pointer again after each of "
               "those.");
    } else if (!(kind & ACCESS_STORES) && !watched->has_invalidated && !history_has_own_store(address, size)) {
        /* A loop that polls may invalidate after each look. */
        if (kind & ACCESS_SYNCHRONISES)
            watched->early_poll = caller;
        else
            REPORT(RULE_STALE_WINDOW, caller,
                   "this load through a window follows no invalidation, so on a device it may get old data. Call "
                   "__dpa_thread_window_read_inv() before it.");
    }
}

typedef void word_marker(const struct emu_window_copy *copy, size_t offset, uint8_t bits);

static void mark_words(const struct held_store *store, word_marker *mark) {
    for (uint64_t offset = store->offset, end = offset + store->size; offset < end; offset += WORD - offset % WORD)
        mark(&store->window->copy, offset, emu_bytes_in_word(offset, end - offset));
}

void windows_mark_store(struct watched *thread) {
    struct held_store *store = &thread->held_store;
    if (store->window && store->window->closings == store->closings)
        mark_words(store, emu_window_mark_stored);
    store->window = NULL;
}

void windows_hold_store(uintptr_t address, uint64_t size) {
    RUNTIME_CALL();
    windows_mark_store(watched);
    struct window_cache *window = window_cache_at(address);
    if (window == NULL)
        return;
    watched->held_store = (struct held_store){window, window->closings, address - (uintptr_t)window->copy.cached, size};
    mark_words(&watched->held_store, emu_window_hold);
}

/* A correct poll whose first look has succeeded makes the same accesses as a load that lacks its invalidation. */
void windows_end_run(void) {
    if (watched->early_poll) {
        RUNTIME_CALL();
        device_doubt(watched->early_poll,
                     "no invalidation came before or after this volatile load through a window, so on a device it may "
                     "get old data. Call __dpa_thread_window_read_inv() before it.");
    }
    watched->early_poll = NULL;
}
