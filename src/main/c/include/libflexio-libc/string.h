/* The string functions of the device's C library that the emulator has. */
#ifndef LIBFLEXIO_LIBC_STRING_H_
#define LIBFLEXIO_LIBC_STRING_H_

#include <stddef.h>

void *memchr(const void *bytes, int value, size_t size);
int memcmp(const void *left, const void *right, size_t size);
void *memcpy(void *target, const void *source, size_t size);
void *memmove(void *target, const void *source, size_t size);
void *memset(void *target, int value, size_t size);
char *strchr(const char *text, int character);
int strcmp(const char *left, const char *right);
char *strcpy(char *target, const char *source);
size_t strlen(const char *text);
int strncmp(const char *left, const char *right, size_t size);
char *strncpy(char *target, const char *source, size_t size);
char *strrchr(const char *text, int character);

#endif
