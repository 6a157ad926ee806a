/* The string functions of the device's C library. */
#ifndef LIBFLEXIO_LIBC_STRING_H_
#define LIBFLEXIO_LIBC_STRING_H_

#include <stddef.h>

void *memchr(const void *bytes, int value, size_t size);
int memcmp(const void *left, const void *right, size_t size);
void *memcpy(void *target, const void *source, size_t size);
void *memmove(void *target, const void *source, size_t size);
void *memset(void *target, int value, size_t size);
char *strcat(char *target, const char *source);
char *strchr(const char *text, int character);
int strcmp(const char *left, const char *right);
int strcoll(const char *left, const char *right);
char *strcpy(char *target, const char *source);
size_t strcspn(const char *text, const char *characters);
char *strerror(int number);
size_t strlen(const char *text);
char *strncat(char *target, const char *source, size_t size);
int strncmp(const char *left, const char *right, size_t size);
char *strncpy(char *target, const char *source, size_t size);
char *strpbrk(const char *text, const char *characters);
char *strrchr(const char *text, int character);
size_t strspn(const char *text, const char *characters);
char *strstr(const char *text, const char *wanted);
size_t strxfrm(char *target, const char *source, size_t size);

#endif
