/* The C library is not instrumented, so dpacc has an instrumented app call these in place of its functions. */
#include <stdarg.h>
#include <stdio.h>

#include "device/base/runtime_call.h"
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

char *doca4j_emu_strncat(char *target, const char *source, size_t size) {
    size_t start = strlen(target), length = strnlen(source, size);
    loads(target, start + 1, CALLER);
    loads(source, length + (length < size), CALLER);
    stores(target + start, length + 1, CALLER);
    return strncat(target, source, size);
}

char *doca4j_emu_strcat(char *target, const char *source) {
    size_t start = strlen(target), size = strlen(source) + 1;
    loads(target, start + 1, CALLER);
    loads(source, size, CALLER);
    stores(target + start, size, CALLER);
    return strcat(target, source);
}

/* Records the stores of a text of this length, which is cut to fit the size. */
static void stores_text(char *target, size_t size, size_t length, const void *caller) {
    stores(target, length < size ? length + 1 : size, caller);
}

size_t doca4j_emu_strxfrm(char *target, const char *source, size_t size) {
    size_t length = strlen(source);
    loads(source, length + 1, CALLER);
    stores_text(target, size, length, CALLER);
    return strxfrm(target, source, size);
}

static int format_text(char *target, size_t size, const char *format, va_list arguments, const void *caller) {
    va_list copy;
    va_copy(copy, arguments);
    int length = vsnprintf(NULL, 0, format, copy);
    va_end(copy);
    if (length < 0)
        return length;
    stores_text(target, size, (size_t)length, caller);
    return vsnprintf(target, (size_t)length < size ? (size_t)length + 1 : size, format, arguments);
}

int doca4j_emu_vsnprintf(char *target, size_t size, const char *format, va_list arguments) {
    return format_text(target, size, format, arguments, CALLER);
}

int doca4j_emu_vsprintf(char *target, const char *format, va_list arguments) {
    return format_text(target, SIZE_MAX, format, arguments, CALLER);
}

int doca4j_emu_snprintf(char *target, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = format_text(target, size, format, arguments, CALLER);
    va_end(arguments);
    return length;
}

int doca4j_emu_sprintf(char *target, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = format_text(target, SIZE_MAX, format, arguments, CALLER);
    va_end(arguments);
    return length;
}

#define SAME_AS(function, name) extern __typeof__(function) name __attribute__((alias(#function)))

SAME_AS(doca4j_emu_memmove, doca4j_emu_memcpy);
SAME_AS(doca4j_emu_memcmp, doca4j_emu_bcmp);
/* Later releases of clang call these by themselves. */
SAME_AS(doca4j_emu_memmove, __tsan_memcpy);
SAME_AS(doca4j_emu_memmove, __tsan_memmove);
SAME_AS(doca4j_emu_memset, __tsan_memset);
