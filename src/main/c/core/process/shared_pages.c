#include "shared_pages.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>

#include "core/window_copy.h"
#include "room.h"

/* Sharing takes time for each page, and it is not yet known whether a window will be opened. */
#define MAX_SHARED_BYTES (64 << 20)
/* Each range adds to the process's mappings, of which there is a limit and whose whole list is read to share one. */
#define MAX_SHARED_RANGES 128
/* What a pipe holds. */
#define STEP_BYTES (64 << 10)

static unsigned shared_ranges;

int emu_shared_pages_file(void) {
    static int file = -1;
    if (file < 0)
        file = memfd_create("registered-memory", MFD_CLOEXEC);
    return file;
}

/* Whether all of the range is mapped with these permissions and, unless that is 0, from this inode. */
static bool is_mapped_as(const unsigned char *bytes, size_t length, const char *permissions, ino_t inode) {
    FILE *maps = fopen("/proc/self/maps", "re");
    if (maps == NULL)
        return false;
    uintptr_t next = (uintptr_t)bytes, end = next + length;
    char *line = NULL, mode[5];
    size_t capacity = 0;
    for (unsigned long from, to, node; next < end && getline(&line, &capacity, maps) > 0;) {
        if (sscanf(line, "%lx-%lx %4s %*x %*s %lu", &from, &to, mode, &node) != 4 || to <= next)
            continue;
        /* The C library takes the main thread's stack to be one mapping. */
        if (from > next || strcmp(mode, permissions) != 0 || (inode && node != inode) || strstr(line, "[stack]"))
            break;
        next = to;
    }
    free(line);
    fclose(maps);
    return next >= end;
}

static bool is_zero(const void *bytes, size_t length) {
    return *(const char *)bytes == 0 && memcmp(bytes, (const char *)bytes + 1, length - 1) == 0;
}

/* Gives each page of a private mapping its own memory, by a store that changes nothing. */
static void own_pages(unsigned char *bytes, size_t length) {
    for (size_t offset = 0; offset < length; offset += (size_t)getpagesize())
        __atomic_fetch_add((volatile unsigned char *)bytes + offset, 0, __ATOMIC_RELAXED);
}

/* A byte that is no longer zero has had a later store. */
static void carry_over(uint64_t *word, uint64_t early) {
    uint64_t later = 0;
    while (early && !__atomic_compare_exchange_n(word, &later, later | (early & ~emu_differing_bytes(later, 0)), true,
                                                 __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))
        continue;
}

/*
 * Replaces some of the pages, and returns how many bytes that were. Another thread may have stored to them since they
 * were seen to be zero, so a pipe holds on to the old pages, and what is in them afterwards is carried over.
 */
static size_t replace_pages(unsigned char *bytes, size_t length, uint64_t place, const int pipe[2]) {
    static uint64_t old[STEP_BYTES / 8];
    struct iovec step = {bytes, length < STEP_BYTES ? length : STEP_BYTES};
    own_pages(bytes, step.iov_len);
    ssize_t held = vmsplice(pipe[1], &step, 1, SPLICE_F_NONBLOCK);
    if (held <= 0 || mmap(bytes, (size_t)held, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, emu_shared_pages_file(),
                          (off_t)place) == MAP_FAILED)
        return 0;
    ssize_t size = read(pipe[0], old, (size_t)held);
    for (ssize_t i = 0; i < size / 8; i++)
        carry_over((uint64_t *)bytes + i, old[i]);
    return (size_t)held;
}

/* A private mapping of the same pages shows the same bytes, so no other thread can lose a store to this. */
static void restore_pages(unsigned char *bytes, size_t length, uint64_t place) {
    int file = emu_shared_pages_file();
    struct stat status;
    /* The program may have unmapped the range before it stopped the mmap. */
    if (fstat(file, &status) != 0 || !is_mapped_as(bytes, length, "rw-s", status.st_ino) ||
        mmap(bytes, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED, file, (off_t)place) == MAP_FAILED)
        return;
    own_pages(bytes, length);
    fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, (off_t)place, (off_t)length);
}

void emu_share_pages(struct doca_mmap *mmap) {
    /* A place in the file is used once, so that a page which the program discards later reads as zeroes. */
    static uint64_t file_bytes;
    unsigned char *bytes = mmap->bytes;
    size_t length = mmap->length, page = (size_t)getpagesize(), shared = 0;
    int ends[2];
    if (bytes == NULL || mmap->dpa || ((uintptr_t)bytes | length) % page != 0 || length > MAX_SHARED_BYTES ||
        shared_ranges == MAX_SHARED_RANGES || !is_mapped_as(bytes, length, "rw-p", 0) || !is_zero(bytes, length))
        return;
    uint64_t place = file_bytes + page;
    if (!emu_file_may_hold(place + length) || ftruncate(emu_shared_pages_file(), (off_t)(place + length)) != 0 ||
        pipe2(ends, O_CLOEXEC) != 0)
        return;
    file_bytes = place + length;
    for (size_t step = 1; step > 0 && shared < length; shared += step)
        step = replace_pages(bytes + shared, length - shared, place + shared, ends);
    close(ends[0]);
    close(ends[1]);
    if (shared == length) {
        mmap->shared_pages = place;
        shared_ranges++;
    } else if (shared > 0) {
        restore_pages(bytes, shared, place);
    }
}

void emu_unshare_pages(struct doca_mmap *mmap) {
    if (mmap->shared_pages == 0)
        return;
    restore_pages(mmap->bytes, mmap->length, mmap->shared_pages);
    mmap->shared_pages = 0;
    shared_ranges--;
}
