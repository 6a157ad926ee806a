/* The hooks that -fsanitize=thread calls in place of atomics and fences. Each does the operation too. */
#include "device/base/runtime_call.h"
#include "watched.h"

/* GCC adds flags above the memory order. */
#define ORDER_BITS 0xff

enum effect {
    LOADS = 1,
    STORES = 2,
    /* What it stores depends on what it has loaded, unlike an exchange. */
    COMPUTES = 4
};

static bool acquires(int order) {
    return (order & ORDER_BITS) != __ATOMIC_RELAXED && (order & ORDER_BITS) != __ATOMIC_RELEASE;
}

static bool releases(int order) {
    return (order & ORDER_BITS) >= __ATOMIC_RELEASE;
}

/* The access is recorded before it is made, since another thread may act on it at once. */
static void before(const volatile void *pointer, unsigned size, enum effect effect, int order, const void *caller) {
    if (watched == NULL)
        return;
    RUNTIME_CALL();
    uintptr_t address = (uintptr_t)pointer;
    add_sync_work(watched, address);
    if (effect & STORES)
        add_work(watched, SYNC_WORK);
    access_check_alignment(address, size, caller);
    if (effect & LOADS)
        order_load(address, acquires(order));
    enum area area = access_record(address, size, ACCESS_SYNCHRONISES | (effect & STORES ? ACCESS_STORES : 0), caller);
    if (effect & COMPUTES && area == AREA_BUFFER)
        unwritten_check_update(address - memory.heap, size, caller);
    if (effect & STORES) {
        order_store(address, releases(order));
        access_prepare_store(area, address, size);
    }
}

/* The value may be that of a store which came after before() had looked. */
static void after_load(const volatile void *pointer, int order) {
    if (watched == NULL || !acquires(order))
        return;
    RUNTIME_CALL();
    order_load((uintptr_t)pointer, true);
}

#define DEFINE_UPDATE(bits, name, builtin, effect)                                                                     \
    uint##bits##_t __tsan_atomic##bits##_##name(volatile uint##bits##_t *pointer, uint##bits##_t value, int order) {   \
        before(pointer, bits / 8, LOADS | STORES | effect, order, CALLER);                                             \
        value = builtin(pointer, value, __ATOMIC_SEQ_CST);                                                             \
        after_load(pointer, order);                                                                                    \
        return value;                                                                                                  \
    }

#define DEFINE_COMPARE(bits, name)                                                                                     \
    int __tsan_atomic##bits##_compare_exchange_##name(volatile uint##bits##_t *pointer, uint##bits##_t *expected,      \
                                                      uint##bits##_t value, int order, int failure_order) {            \
        uint##bits##_t wanted = *expected, found = swap##bits(pointer, wanted, value, order, failure_order, CALLER);   \
        if (found != wanted)                                                                                           \
            *expected = found;                                                                                         \
        return found == wanted;                                                                                        \
    }

#define DEFINE_ATOMICS(bits)                                                                                           \
    uint##bits##_t __tsan_atomic##bits##_load(const volatile uint##bits##_t *pointer, int order) {                     \
        before(pointer, bits / 8, LOADS, order, CALLER);                                                               \
        uint##bits##_t value = __atomic_load_n(pointer, __ATOMIC_SEQ_CST);                                             \
        after_load(pointer, order);                                                                                    \
        return value;                                                                                                  \
    }                                                                                                                  \
    void __tsan_atomic##bits##_store(volatile uint##bits##_t *pointer, uint##bits##_t value, int order) {              \
        before(pointer, bits / 8, STORES, order, CALLER);                                                              \
        __atomic_store_n(pointer, value, __ATOMIC_SEQ_CST);                                                            \
    }                                                                                                                  \
    /* One that is going to fail only loads. */                                                                        \
    static uint##bits##_t swap##bits(volatile uint##bits##_t *pointer, uint##bits##_t expected, uint##bits##_t value,  \
                                     int order, int failure_order, const void *caller) {                               \
        before(pointer, bits / 8, LOADS, failure_order, caller);                                                       \
        uint##bits##_t found = __atomic_load_n(pointer, __ATOMIC_SEQ_CST);                                             \
        if (found == expected) {                                                                                       \
            before(pointer, bits / 8, LOADS | STORES, order, caller);                                                  \
            found = __sync_val_compare_and_swap(pointer, expected, value);                                             \
        }                                                                                                              \
        after_load(pointer, found == expected ? order : failure_order);                                                \
        return found;                                                                                                  \
    }                                                                                                                  \
    uint##bits##_t __tsan_atomic##bits##_compare_exchange_val(                                                         \
        volatile uint##bits##_t *pointer, uint##bits##_t expected, uint##bits##_t value, int order, int failure) {     \
        return swap##bits(pointer, expected, value, order, failure, CALLER);                                           \
    }                                                                                                                  \
    DEFINE_COMPARE(bits, strong)                                                                                       \
    DEFINE_COMPARE(bits, weak)                                                                                         \
    DEFINE_UPDATE(bits, exchange, __atomic_exchange_n, 0)                                                              \
    DEFINE_UPDATE(bits, fetch_add, __atomic_fetch_add, COMPUTES)                                                       \
    DEFINE_UPDATE(bits, fetch_sub, __atomic_fetch_sub, COMPUTES)                                                       \
    DEFINE_UPDATE(bits, fetch_and, __atomic_fetch_and, COMPUTES)                                                       \
    DEFINE_UPDATE(bits, fetch_or, __atomic_fetch_or, COMPUTES)                                                         \
    DEFINE_UPDATE(bits, fetch_xor, __atomic_fetch_xor, COMPUTES)                                                       \
    DEFINE_UPDATE(bits, fetch_nand, __atomic_fetch_nand, COMPUTES)

DEFINE_ATOMICS(8)
DEFINE_ATOMICS(16)
DEFINE_ATOMICS(32)
DEFINE_ATOMICS(64)

void __tsan_atomic_thread_fence(int order) {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    if (watched == NULL || (order & ORDER_BITS) == __ATOMIC_RELAXED)
        return;
    RUNTIME_CALL();
    order_fence();
}

/* It binds only the compiler, as the call itself has done. */
void __tsan_atomic_signal_fence(int order) {
    (void)order;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
}
