/* Knows every live object, so that a stale or foreign pointer is reported and never followed. */
#include <doca4j_emu.h>
#include <inttypes.h>
#include <search.h>
#include <stdio.h>

#include "call.h"

/* Destroyed objects keep their memory for a while, so that a stale pointer cannot name a new object. */
#define QUARANTINE_SIZE 4096

static void *live_objects, *objects_by_id;
static uint64_t live_counts[EMU_KIND_COUNT];
static uint64_t last_id;
static struct emu_object *quarantine[QUARANTINE_SIZE];
static size_t quarantine_next;

static int compare_addresses(const void *left, const void *right) {
    return ((uintptr_t)left > (uintptr_t)right) - ((uintptr_t)left < (uintptr_t)right);
}

static int compare_ids(const void *left, const void *right) {
    uint64_t a = ((const struct emu_object *)left)->id, b = ((const struct emu_object *)right)->id;
    return (a > b) - (a < b);
}

void *emu_find(enum emu_kind kind, uint64_t id) {
    struct emu_object **found = tfind(&(struct emu_object){.id = id}, &objects_by_id, compare_ids);
    return found && (*found)->kind == kind ? *found : NULL;
}

void *emu_find_handle(uint64_t handle) {
    void *object = emu_find(emu_handle_kind(handle), handle & ((1ull << 40) - 1));
    return emu_handle_of(object) == handle ? object : NULL;
}

bool emu_is_live(const void *object) {
    return tfind(object, &live_objects, compare_addresses) != NULL;
}

struct walk {
    void (*visit)(const struct emu_object *object, void *closure);
    void *closure;
};

static void visit_in_order(const void *node, VISIT visit, void *closure) {
    const struct walk *walk = closure;
    if (visit == postorder || visit == leaf)
        walk->visit(*(struct emu_object *const *)node, walk->closure);
}

void emu_for_each_object(void (*visit)(const struct emu_object *object, void *closure), void *closure) {
    twalk_r(objects_by_id, visit_in_order, &(struct walk){visit, closure});
}

void *emu_alloc(size_t size) {
    void *memory = calloc(1, size);
    if (memory == NULL)
        abort();
    return memory;
}

void *emu_object_new(enum emu_kind kind, size_t size) {
    struct emu_object *object = emu_alloc(size);
    object->kind = kind;
    object->id = ++last_id;
    if (!tsearch(object, &live_objects, compare_addresses) || !tsearch(object, &objects_by_id, compare_ids))
        abort();
    live_counts[kind]++;
    if (emu_current_call())
        emu_current_call()->created = object;
    return object;
}

void emu_object_free(void *pointer) {
    struct emu_object *object = pointer;
    while (object->need_count > 0)
        object->needs[--object->need_count]->users--;
    free(object->needs);
    tdelete(object, &live_objects, compare_addresses);
    tdelete(object, &objects_by_id, compare_ids);
    live_counts[object->kind]--;
    free(quarantine[quarantine_next]);
    quarantine[quarantine_next] = object;
    quarantine_next = (quarantine_next + 1) % QUARANTINE_SIZE;
    if (emu_current_call())
        emu_current_call()->destroyed = object;
}

doca_error_t emu_check_live(const void *pointer, enum emu_kind kind) {
    const struct emu_object *object = pointer;
    EMU_REQUIRE(object != NULL, INVALID_VALUE, "the %s is NULL", emu_kind_name(kind));
    if (tfind(object, &live_objects, compare_addresses)) {
        bool is_context = object->kind == EMU_RDMA || object->kind == EMU_PRODUCER || object->kind == EMU_CONSUMER;
        EMU_FORBID(kind == EMU_CONTEXT ? !is_context : object->kind != kind, INVALID_VALUE, "got a %s in place of a %s",
                   emu_kind_name(object->kind), emu_kind_name(kind));
        return DOCA_SUCCESS;
    }
    for (size_t i = 0; i < QUARANTINE_SIZE; i++)
        EMU_FORBID(quarantine[i] == object, INVALID_VALUE, "%s#%" PRIu64 " is used after it was destroyed",
                   emu_kind_name(object->kind), object->id);
    return emu_misuse(DOCA_ERROR_INVALID_VALUE, "%p is no live %s", pointer, emu_kind_name(kind));
}

struct user_search {
    const struct emu_object *needed, *user;
};

static void find_user(const struct emu_object *object, void *closure) {
    struct user_search *search = closure;
    if (emu_needs(object, search->needed))
        search->user = object;
}

doca_error_t emu_check_unused(const void *pointer) {
    struct user_search search = {.needed = pointer};
    if (search.needed->users == 0)
        return DOCA_SUCCESS;
    emu_for_each_object(find_user, &search);
    return emu_misuse(DOCA_ERROR_IN_USE, "%s#%" PRIu64 " must outlive %s#%" PRIu64, emu_kind_name(search.needed->kind),
                      search.needed->id, emu_kind_name(search.user->kind), search.user->id);
}

doca_error_t emu_object_destroy(void *object) {
    EMU_TRY(emu_check_unused(object));
    emu_object_free(object);
    return DOCA_SUCCESS;
}

void emu_need(void *pointer, const void *needed) {
    struct emu_object *object = pointer;
    if (needed == NULL)
        return;
    object->needs = reallocarray(object->needs, object->need_count + 1, sizeof(*object->needs));
    if (object->needs == NULL)
        abort();
    object->needs[object->need_count] = (struct emu_object *)needed;
    object->needs[object->need_count++]->users++;
}

void emu_drop_need(void *pointer, const void *needed) {
    struct emu_object *object = pointer;
    for (unsigned i = 0; i < object->need_count; i++) {
        if (object->needs[i] == needed) {
            object->needs[i]->users--;
            object->needs[i] = object->needs[--object->need_count];
            return;
        }
    }
}

bool emu_needs(const void *pointer, const void *needed) {
    const struct emu_object *object = pointer;
    for (unsigned i = 0; i < object->need_count; i++)
        if (object->needs[i] == needed)
            return true;
    return false;
}

char *doca4j_emu_live_objects(void) {
    size_t capacity = EMU_KIND_COUNT * 64, length = 0;
    char *text = emu_alloc(capacity);
    emu_lock();
    for (enum emu_kind kind = 0; kind < EMU_KIND_COUNT; kind++)
        if (live_counts[kind] > 0)
            length += (size_t)snprintf(text + length, capacity - length, "%s\t%" PRIu64 "\n", emu_kind_name(kind),
                                       live_counts[kind]);
    emu_unlock();
    return text;
}
