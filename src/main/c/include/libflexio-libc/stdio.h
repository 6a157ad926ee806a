/* The formatting functions of the device's C library. */
#ifndef LIBFLEXIO_LIBC_STDIO_H_
#define LIBFLEXIO_LIBC_STDIO_H_

#include <stdarg.h>
#include <stddef.h>

int sprintf(char *target, const char *format, ...) __attribute__((format(printf, 2, 3)));
int snprintf(char *target, size_t size, const char *format, ...) __attribute__((format(printf, 3, 4)));
int vsprintf(char *target, const char *format, va_list arguments);
int vsnprintf(char *target, size_t size, const char *format, va_list arguments);

/* These print to the context's log. Under their own names, the compiler would turn them into the host's puts. */
int doca4j_emu_printf(const char *format, ...) __attribute__((format(printf, 1, 2)));
int doca4j_emu_vprintf(const char *format, va_list arguments);
#define printf(...) doca4j_emu_printf(__VA_ARGS__)
#define vprintf(format, arguments) doca4j_emu_vprintf(format, arguments)

#endif
