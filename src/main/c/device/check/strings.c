/* The C library is not instrumented, so dpacc has an instrumented app call these in place of its functions. */
#include "watched.h"

static void loads(const void *source, size_t size, const void *caller) {
    access_range((uintptr_t)source, size, 0, caller);
}

static void stores(void *target, size_t size, const void *caller) {
    access_range((uintptr_t)target, size, ACCESS_STORES, caller);
}

void *doca4j_emu_memmove(void *target, const void *source, size_t size) {
    loads(source, size, CALLER);
    stores(target, size, CALLER);
    return memmove(target, source, size);
}

void *doca4j_emu_memset(void *target, int value, size_t size) {
    stores(target, size, CALLER);
    return memset(target, value, size);
}

int doca4j_emu_memcmp(const void *left, const void *right, size_t size) {
    loads(left, size, CALLER);
    loads(right, size, CALLER);
    return memcmp(left, right, size);
}

size_t doca4j_emu_strlen(const char *text) {
    size_t length = strlen(text);
    loads(text, length + 1, CALLER);
    return length;
}

char *doca4j_emu_strcpy(char *target, const char *source) {
    size_t size = strlen(source) + 1;
    loads(source, size, CALLER);
    stores(target, size, CALLER);
    return memcpy(target, source, size);
}

char *doca4j_emu_strncpy(char *target, const char *source, size_t size) {
    size_t length = strnlen(source, size);
    loads(source, length + (length < size), CALLER);
    stores(target, size, CALLER);
    return strncpy(target, source, size);
}

#define SAME_AS(function, name) extern __typeof__(function) name __attribute__((alias(#function)))

SAME_AS(doca4j_emu_memmove, doca4j_emu_memcpy);
SAME_AS(doca4j_emu_memcmp, doca4j_emu_bcmp);
/* Later releases of clang call these by themselves. */
SAME_AS(doca4j_emu_memmove, __tsan_memcpy);
SAME_AS(doca4j_emu_memmove, __tsan_memmove);
SAME_AS(doca4j_emu_memset, __tsan_memset);
