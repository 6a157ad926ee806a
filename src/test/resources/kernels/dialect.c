/* C as it is written for NVIDIA's toolchain. */
#include <doca_dpa_dev.h>
#include <dpaintrin.h>
#include <libflexio-libc/stdio.h>
#include <libflexio-libc/string.h>

#if !defined(__DPA__) || !defined(DOCA_DPA_DEVICE) || DPA_INTRIN_VERSION_USED != DPA_INTRIN_VERSION(1, 3)
#error "a macro of the toolchain is missing"
#endif

struct wide {
    uint64_t word[24];
} __dpa_global__;

struct loose {
    uint32_t word[2];
} __attribute__((packed));

struct tight {
    uint64_t word;
} __attribute__((packed, aligned(8)));

__forceinline uint64_t twice(uint64_t number) {
    return 2 * number;
}

static __always_inline uint64_t four_times(uint64_t number) {
    return twice(twice(number));
}

__dpa_rpc__ static uint64_t static_rpc(uint64_t number) {
    return four_times(number);
}

static void static_kernel(uint64_t at);

__dpa_global__ static void static_kernel(uint64_t at) {
#pragma unroll
    for (int i = 0; i < 4; i++)
        ((uint8_t *)at)[i] = i + 1;
    __dpa_data_ignore((void *)at);
    __dpa_thread_memory_writeback()
}

/* The name was once one of the generated code's own. */
__dpa_rpc__ uint64_t functions(struct wide wide) {
    const struct loose *loose = (const struct loose *)&wide.word[23];
    return ((const struct tight *)loose)->word;
}

__dpa_rpc__ uint64_t is_later_chip(void) {
#if __NV_DPA >= __NV_DPA_CX8
    static uint64_t count;
    return __dpa_remote_atomic_add_fetch(&count, 1, __ATOMIC_RELAXED);
#elif __NV_DPA == __NV_DPA_BF3
    return 0;
#endif
}

__dpa_rpc__ uint64_t reciprocal(int number) {
    return __dpa_fxp_rcp(number);
}

__dpa_rpc__ uint64_t power(int number) {
    return __dpa_fxp_pow2(number);
}

__dpa_rpc__ uint64_t logarithm(unsigned number) {
    return __dpa_fxp_log2(number);
}

__dpa_rpc__ uint64_t describe(uint64_t at, int number) {
    char *text = (char *)at;
    snprintf(text, 16, "n=%d", number);
    strcat(text, ";ok");
    __dpa_thread_memory_writeback();
    return printf("%s\n", strstr(text, "=")) + 100 * strcspn(text, ";");
}
