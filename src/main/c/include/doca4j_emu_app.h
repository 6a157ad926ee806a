/*
 * What the dpacc stand-in compiles into an app. Built apps are stored data, and must run on every later emulator. An
 * app holds none of the runtime: it links to the running emulator's, so only this file, the functions of the device
 * headers and the hooks of instrumented code bind us. Only add to those, and raise the version when the emulator must
 * know what an app was built with.
 */
#ifndef DOCA4J_EMU_APP_H_
#define DOCA4J_EMU_APP_H_

#define DOCA4J_EMU_APP_VERSION 2
/* From this version, an image defines doca4j_emu_generating_empty_cqe: 1 with that attribute, 0 if a file lacks it. */
#define DOCA4J_EMU_APP_WITH_ATTRIBUTES 2

struct doca_dpa_app;

struct doca4j_emu_function {
    const char *name;
    void (*key)(void);
    /* Moves the arguments out of a va_list and stores them side by side. */
    void (*pack)(unsigned char *packed, __builtin_va_list arguments);
    unsigned packed_size;
    unsigned parameter_count;
    unsigned is_rpc;
};

struct doca4j_emu_app {
    unsigned version;
    const char *name;
    const char *targets;
    const unsigned char *image;
    const unsigned char *image_end;
    /* Ends with a null name. */
    const struct doca4j_emu_function *functions;
};

/* Returns NULL for a later version or a name that the process already has. */
struct doca_dpa_app *doca4j_emu_app_create(const struct doca4j_emu_app *description);

/* The device image's table has the order of the host's, and also ends with a null name. */
struct doca4j_emu_entry {
    const char *name;
    unsigned long (*invoke)(const unsigned char *packed);
};

int doca4j_emu_device_main(const struct doca4j_emu_entry *entries);

/*
 * The accesses that a thread may make without a check. Instrumented code may read this itself, through the thread-local
 * pointer doca4j_emu_shortcuts, which is NULL while nothing is checked. Each table has a half for loads, then for
 * stores.
 */
struct doca4j_emu_shortcuts {
    /* About one for each access. */
    unsigned long work;
    /* A multiple of 1 << 52. Changing it forgets the repeats. */
    unsigned long round;
    /* Accesses that have been checked already: round + 8 * address + log2(size), at the index address / size % 512. */
    unsigned long repeats[2][512];
    /* Adjacent accesses, from start up to next, that are not yet recorded. The index is caller / 4 % 64. */
    struct doca4j_emu_sweep {
        /* The return address of the hook. */
        const void *caller;
        /* An access at next, if that is below the limit, only moves next on. */
        unsigned long start, next, limit;
    } sweeps[2][64];
};

/* An app that is built for coverage calls this last, with the directory of gcov's files. */
void doca4j_emu_report_coverage(const char *directory);

#endif
