#include "heap.h"

#include <search.h>

/* Blocks are aligned to this, and at least this much lies unused after each, for ASan to guard. */
#define GRAIN 64

static int compare_ranges(const void *left, const void *right) {
    const struct emu_block *a = left, *b = right;
    return (a->offset >= b->offset + b->span) - (b->offset >= a->offset + a->span);
}

static int compare_spans(const void *left, const void *right) {
    const struct emu_block *a = left, *b = right;
    return a->span != b->span ? (a->span > b->span) - (a->span < b->span) : compare_ranges(a, b);
}

static void list_as_free(struct emu_heap *heap, struct emu_block *block) {
    if (tsearch(block, &heap->free_tree, compare_spans) == NULL)
        abort();
}

static void add_free_block(struct emu_heap *heap, struct link *before, uint64_t offset, uint64_t span) {
    struct emu_block *block = emu_alloc(sizeof(*block));
    block->offset = offset;
    block->span = span;
    list_append(before, &block->by_offset);
    list_as_free(heap, block);
}

void emu_heap_init(struct emu_heap *heap, uint64_t span) {
    list_init(&heap->blocks);
    add_free_block(heap, &heap->blocks, 0, span);
}

static void keep(void *block) {
    (void)block;
}

void emu_heap_release(struct emu_heap *heap) {
    tdestroy(heap->free_tree, keep);
    tdestroy(heap->used_tree, keep);
    FOR_EACH (block, struct emu_block, by_offset, &heap->blocks) {
        if (block->owner)
            emu_object_free(block->owner);
        free(block);
    }
}

struct fit_search {
    uint64_t span;
    struct emu_block *best;
};

/* It never reports a match, so tfind descends to a leaf, and the last block that fits on the way is the smallest. */
static int note_fit(const void *key, const void *node) {
    struct fit_search *search = (struct fit_search *)key;
    struct emu_block *block = (struct emu_block *)node;
    if (block->span < search->span)
        return 1;
    search->best = block;
    return -1;
}

static struct emu_block *find_free_block(struct emu_heap *heap, uint64_t span) {
    struct fit_search search = {.span = span};
    tfind(&search, &heap->free_tree, note_fit);
    return search.best;
}

struct emu_block *emu_heap_alloc(struct emu_heap *heap, uint64_t size) {
    uint64_t span = (size + 2 * GRAIN - 1) / GRAIN * GRAIN;
    struct emu_block *block = size <= EMU_FULL_HEAP_SPAN ? find_free_block(heap, span) : NULL;
    if (block == NULL)
        return NULL;
    tdelete(block, &heap->free_tree, compare_spans);
    if (block->span > span)
        add_free_block(heap, block->by_offset.next, block->offset + span, block->span - span);
    block->span = span;
    block->size = size;
    if (tsearch(block, &heap->used_tree, compare_ranges) == NULL)
        abort();
    return block;
}

static void absorb_if_free(struct emu_heap *heap, struct emu_block *block, struct link *beside) {
    if (beside == &heap->blocks)
        return;
    struct emu_block *neighbour = CONTAINER(beside, struct emu_block, by_offset);
    if (neighbour->size != 0)
        return;
    if (neighbour->offset < block->offset)
        block->offset = neighbour->offset;
    block->span += neighbour->span;
    list_remove(&neighbour->by_offset);
    tdelete(neighbour, &heap->free_tree, compare_spans);
    free(neighbour);
}

void emu_heap_free(struct emu_heap *heap, struct emu_block *block) {
    tdelete(block, &heap->used_tree, compare_ranges);
    block->size = 0;
    block->owner = NULL;
    absorb_if_free(heap, block, block->by_offset.previous);
    absorb_if_free(heap, block, block->by_offset.next);
    list_as_free(heap, block);
}

struct emu_block *emu_heap_find(const struct emu_heap *heap, uint64_t offset, uint64_t size) {
    struct emu_block key = {.offset = offset, .span = 1};
    struct emu_block **found = offset < EMU_FULL_HEAP_SPAN ? tfind(&key, &heap->used_tree, compare_ranges) : NULL;
    if (found == NULL)
        return NULL;
    uint64_t inside = offset - (*found)->offset;
    return inside < (*found)->size && size <= (*found)->size - inside ? *found : NULL;
}
