/* What a device's compiler would refuse. Without WRONG, it is the twin that does the same in a way that it takes. */
#include <doca_dpa_dev.h>
#include <libflexio-libc/string.h>
#include <limits.h>
#include <stdatomic.h>

#ifdef WRONG
#define STACK_BYTES 9000
#define STATIC_BYTES (129 << 20)
#else
#define STACK_BYTES 8000
#define STATIC_BYTES (127 << 20)
#endif

static volatile uint8_t table[STATIC_BYTES]; /* static data */

__dpa_rpc__ uint64_t look_up(uint64_t index) { /* a large frame */
    volatile uint8_t bytes[STACK_BYTES];
    bytes[index] = table[index];
    return bytes[0];
}

/* It is never compiled, so no compiler refuses it. */
static inline __attribute__((unused)) int claim_unused(uint64_t *word) {
    return __sync_bool_compare_and_swap(word, 0, 1);
}

__dpa_rpc__ uint64_t claim(uint64_t address) {
    _Atomic uint64_t *word = (_Atomic uint64_t *)address;
#ifdef WRONG
    uint64_t expected = 0;
    __asm__ volatile("1:");                                    /* assembly */
    return atomic_compare_exchange_strong(word, &expected, 1); /* compare-and-swap */
#else
    __asm__ volatile("" ::: "memory");
#ifdef __riscv
    __asm__ volatile("fence rw, rw");
#endif
    return atomic_exchange(word, 1) == strlen("asm volatile(\"pause\"); __builtin_ia32_pause()") % CHAR_BIT;
#endif
}

#ifdef WRONG
#include <stdlib.h> /* a host header */
#endif
