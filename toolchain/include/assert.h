/* The device's toolchain has no assert.h, so Makefile.dpa supplies this one. A failure is a device fault. */
#include <doca_dpa_dev.h>

#undef assert
#if defined(NDEBUG)
#define assert(condition) ((void)0)
#elif defined(DOCA4J_EMULATED)
__attribute__((noreturn)) void doca4j_emu_assert_failed(const char *condition, const char *file, int line);
#define assert(condition) ((condition) ? (void)0 : doca4j_emu_assert_failed(#condition, __FILE__, __LINE__))
#else
#define assert(condition)                                                                                              \
    ((condition) ? (void)0                                                                                             \
                 : (__extension__(                                                                                     \
                        { DOCA_DPA_DEV_LOG_ERR("Assertion failed at %s:%d: %s\n", __FILE__, __LINE__, #condition); }), \
                    __builtin_trap()))
#endif

#ifndef static_assert
#define static_assert _Static_assert
#endif
