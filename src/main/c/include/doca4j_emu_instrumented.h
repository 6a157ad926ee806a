/* dpacc puts this before each source that it instruments. GCC would expand these builtins without any hook. */
void *doca4j_emu_memcpy(void *target, const void *source, __SIZE_TYPE__ size);
void *doca4j_emu_memmove(void *target, const void *source, __SIZE_TYPE__ size);
void *doca4j_emu_memset(void *target, int value, __SIZE_TYPE__ size);

#define DOCA4J_EMU_INSTRUMENTED
#define __builtin_memcpy doca4j_emu_memcpy
#define __builtin_memmove doca4j_emu_memmove
#define __builtin_memset doca4j_emu_memset

#if defined(__x86_64__) && !defined(__clang__)
#include <doca4j_emu_inline_hooks.h>
#endif
