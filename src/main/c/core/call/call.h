/*
 * The frame of every emulated DOCA function. EMU_CALL takes the one lock, injects failures and checks the subject;
 * leaving the function records the call in the trace and releases the lock.
 */
#ifndef EMU_CALL_H_
#define EMU_CALL_H_

#include <doca_error.h>
#include <stdlib.h>

#include "core/list.h"
#include "core/status.h"

#define PRINTF_LIKE(position) __attribute__((format(printf, position, position + 1)))

struct doca_dpa;

/* The first member of every DOCA object. */
struct emu_object {
    enum emu_kind kind;
    uint64_t id;
    /* What must outlive this object, and how many objects list this one. */
    struct emu_object **needs;
    unsigned need_count;
    unsigned users;
    /* A call on it has released the lock to wait. */
    bool busy;
    /* Answers a kernel's request, and returns the rule that it broke or NULL. Only objects that kernels name have it.
     */
    const char *(*serve)(void *object, struct emu_message *request);
    /* For those that hold kernels' work: says how that stands, if the object is of this base context. */
    void (*report_status)(const void *object, const struct doca_dpa *base, const struct emu_status *status);
};

struct emu_call {
    const char *function;
    doca_error_t status;
    bool injected, cannot_fail;
    struct emu_object *subject, *created, *destroyed;
};

#define EMU_TRY(expression)                                                                                            \
    do {                                                                                                               \
        doca_error_t status_ = (expression);                                                                           \
        if (status_ != DOCA_SUCCESS)                                                                                   \
            return status_;                                                                                            \
    } while (0)

#define EMU_CALL(subject, kind)                                                                                        \
    __attribute__((cleanup(emu_call_end))) struct emu_call call_ = {.function = __func__};                             \
    EMU_TRY(emu_call_begin(&call_, subject, kind))

/* For a function that has no status to carry an injected failure. */
#define EMU_CALL_WITHOUT_STATUS(object, kind, otherwise)                                                               \
    __attribute__((cleanup(emu_call_end))) struct emu_call call_ = {.function = __func__, .cannot_fail = true};        \
    if (emu_call_begin(&call_, object, kind) != DOCA_SUCCESS)                                                          \
    return otherwise

/* A refusal that a correct program can meet. */
#define EMU_REQUIRE(condition, code, ...) EMU_TRY((condition) ? DOCA_SUCCESS : emu_fail(DOCA_ERROR_##code, __VA_ARGS__))

/* A refusal that only a wrong program meets, and where the real library may crash. */
#define EMU_FORBID(condition, code, ...)                                                                               \
    EMU_TRY((condition) ? emu_misuse(DOCA_ERROR_##code, __VA_ARGS__) : DOCA_SUCCESS)

#define EMU_NOT_NULL(pointer) EMU_REQUIRE((pointer) != NULL, INVALID_VALUE, #pointer " is NULL")
#define EMU_STARTED(object) EMU_REQUIRE((object)->started, BAD_STATE, #object " is not started")
#define EMU_NOT_STARTED(object) EMU_REQUIRE(!(object)->started, BAD_STATE, #object " is already started")
#define EMU_LIVE(object, kind) EMU_TRY(emu_check_live(object, kind))

#define EMU_RETURN(out, value)                                                                                         \
    do {                                                                                                               \
        EMU_NOT_NULL(out);                                                                                             \
        *(out) = (value);                                                                                              \
        return DOCA_SUCCESS;                                                                                           \
    } while (0)

#define EMU_NEW(out, kind)                                                                                             \
    do {                                                                                                               \
        EMU_NOT_NULL(out);                                                                                             \
        *(out) = emu_object_new(kind, sizeof(**(out)));                                                                \
    } while (0)

doca_error_t emu_call_begin(struct emu_call *call, const void *subject, enum emu_kind kind);
void emu_call_end(struct emu_call *call);

/* Each sets the status of the current call and returns it. emu_fail also logs; emu_misuse also records a violation. */
doca_error_t emu_answer(doca_error_t status);
doca_error_t emu_fail(doca_error_t status, const char *format, ...) PRINTF_LIKE(2);
doca_error_t emu_misuse(doca_error_t status, const char *format, ...) PRINTF_LIKE(2);
void emu_violation(const char *where, const char *format, ...) PRINTF_LIKE(2);

/* The call that this thread is in, or NULL. */
struct emu_call *emu_current_call(void);

void emu_lock(void);
void emu_unlock(void);

/* Let other calls run while this one waits. Its subject stays reserved. */
void emu_wait_begin(void);
void emu_wait_end(void);
void emu_pause(void);

/* Zeroed memory for the emulator's own records. Running out of it ends the process. */
void *emu_alloc(size_t size);

void *emu_object_new(enum emu_kind kind, size_t size);
void emu_object_free(void *object);
/* The live object of that kind and id, or NULL. */
void *emu_find(enum emu_kind kind, uint64_t id);
void *emu_find_handle(uint64_t handle);
bool emu_is_live(const void *object);
void emu_for_each_object(void (*visit)(const struct emu_object *object, void *closure), void *closure);
doca_error_t emu_check_live(const void *object, enum emu_kind kind);
doca_error_t emu_check_unused(const void *object);

/* Refuses with IN_USE while another object needs it. */
doca_error_t emu_object_destroy(void *object);

void emu_need(void *object, const void *needed);
void emu_drop_need(void *object, const void *needed);
bool emu_needs(const void *object, const void *needed);

static inline uint64_t emu_handle_of(const void *object) {
    const struct emu_object *header = object;
    return header ? emu_handle(header->kind, header->id) : 0;
}

/* The whole body of a setter that only stores its value. */
#define EMU_STORE(object, kind, field, value)                                                                          \
    EMU_CALL(object, kind);                                                                                            \
    (object)->field = (value);                                                                                         \
    return DOCA_SUCCESS

/* Defines the create and destroy of an object that is only a bag of settings. */
#define EMU_DEFINE_SETTINGS(type, kind)                                                                                \
    doca_error_t type##_create(struct type **settings) {                                                               \
        EMU_CALL(NULL, EMU_NOTHING);                                                                                   \
        EMU_NEW(settings, kind);                                                                                       \
        return DOCA_SUCCESS;                                                                                           \
    }                                                                                                                  \
    doca_error_t type##_destroy(struct type *settings) {                                                               \
        EMU_CALL(settings, kind);                                                                                      \
        return emu_object_destroy(settings);                                                                           \
    }

static inline uint32_t emu_power_of_two(uint32_t at_least) {
    return at_least <= 1 ? 1 : 1u << (32 - __builtin_clz(at_least - 1));
}

#endif
