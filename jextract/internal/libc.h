/* The few C library calls that loading and logging need. The constants hold on x86-64 and aarch64 Linux. */
#ifndef DOCA4J_LIBC_H_
#define DOCA4J_LIBC_H_

#define RTLD_NOW 2
#define FALLOC_FL_KEEP_SIZE 1
#define FALLOC_FL_PUNCH_HOLE 2

void *dlopen(const char *path, int flags);
void *dlsym(void *library, const char *name);
char *dlerror(void);

void *fopen(const char *path, const char *mode);
int fileno(void *file);
int fclose(void *file);
int close(int fd);
int fallocate(int fd, int mode, long offset, long length);

#endif
