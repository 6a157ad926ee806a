/*
 * Learns which pages of a window kernels touch. A cold page is protected, and its first touch makes it hot. A fault
 * costs as much as a hundred looks at a page, so pages stay hot across fences, and all cool down only now and then.
 * The first and the last page are shared with the heap's other blocks, and so are always hot.
 */
#include <stdlib.h>
#include <sys/mman.h>

#include "window_cache.h"

/* In looks at one page. So a few hot pages cool down after 1,000 fences, and many MiB of them after one or two. */
#define WORK_BEFORE_COOLING 32768
#define WORK_OF_A_FENCE 32
/* A kernel that goes through many pages between two fences gets them in growing runs. */
#define FAULTS_FOR_EACH_DOUBLING 2
#define MAX_DOUBLINGS 8
#define EDGE_PAGES 2

static struct emu_pages inner_pages(const struct window_cache *window) {
    return (struct emu_pages){1, window->copy.page_count - 1};
}

static bool is_hot(const struct window_cache *window, size_t page) {
    return window->copy.hot[page / 64] >> page % 64 & 1;
}

static size_t page_at(const struct window_cache *window, uintptr_t address) {
    return (address - window->guarded_address + window->copy.lead) / window->copy.page_bytes;
}

static bool protect(const struct window_cache *window, struct emu_pages pages, int access) {
    uintptr_t start = window->guarded_address + emu_page_offset(&window->copy, pages.first);
    return mprotect((void *)start, (pages.end - pages.first) * window->copy.page_bytes, access) == 0;
}

/* A page with stores stays hot, though it is protected like the others until its next touch. */
static void cool(struct window_cache *window) {
    const struct emu_window_copy *copy = &window->copy;
    window->work_since_cooling = 0;
    if (window->hot_count == EDGE_PAGES || !protect(window, inner_pages(window), PROT_NONE))
        return;
    EMU_FOR_HOT_PAGES (page, copy, inner_pages(window)) {
        if (emu_page_differs(copy, copy->cached, page))
            continue;
        copy->hot[page / 64] &= ~(1ull << page % 64);
        window->cooled_at[page] = window->invalidations;
        window->hot_count--;
    }
}

void hot_pages_start(struct window_cache *window, uintptr_t address) {
    window->guarded_address = address;
    window->cooled_at = device_alloc(window->copy.page_count * sizeof(*window->cooled_at));
    window->hot_count = window->copy.page_count;
    /* The host has just filled every page, for the opening that is about to count as an invalidation. */
    window->invalidations++;
    cool(window);
    window->invalidations--;
}

void hot_pages_stop(struct window_cache *window) {
    protect(window, inner_pages(window), PROT_READ | PROT_WRITE);
    free(window->cooled_at);
    window->guarded_address = 0;
}

void hot_pages_count_fence(struct window_cache *window) {
    if (!window->guarded_address)
        return;
    window->faults_since_fence = 0;
    window->work_since_cooling += WORK_OF_A_FENCE + window->hot_count;
    if (window->work_since_cooling >= WORK_BEFORE_COOLING)
        cool(window);
}

bool hot_pages_guard(const struct window_cache *window, uintptr_t address) {
    if (!window->guarded_address || address < window->guarded_address)
        return false;
    size_t page = page_at(window, address);
    return page >= inner_pages(window).first && page < inner_pages(window).end;
}

static bool is_outdated(const struct window_cache *window, size_t page) {
    return !is_hot(window, page) && window->cooled_at[page] != window->invalidations;
}

struct emu_pages hot_pages_warm(struct window_cache *window, uintptr_t address, bool *are_outdated) {
    size_t first = page_at(window, address), end = first;
    *are_outdated = is_outdated(window, first);
    if (is_hot(window, first))
        return (struct emu_pages){first, first + 1};
    size_t doublings = window->faults_since_fence++ / FAULTS_FOR_EACH_DOUBLING;
    size_t most = (size_t)1 << (doublings < MAX_DOUBLINGS ? doublings : MAX_DOUBLINGS);
    for (; end - first < most && !is_hot(window, end) && is_outdated(window, end) == *are_outdated; end++)
        window->copy.hot[end / 64] |= 1ull << end % 64;
    window->hot_count += end - first;
    return (struct emu_pages){first, end};
}

bool hot_pages_admit_kernels(const struct window_cache *window, struct emu_pages pages) {
    return protect(window, pages, PROT_READ | PROT_WRITE);
}
