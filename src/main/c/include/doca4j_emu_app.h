/*
 * What the dpacc stand-in compiles into an app. Built apps are stored data, and must run on every later emulator. An
 * app holds none of the runtime: it links to the running emulator's, so only this file, the functions of the device
 * headers and the hooks of instrumented code bind us. Only add to those, and raise the version when the emulator must
 * know what an app was built with.
 */
#ifndef DOCA4J_EMU_APP_H_
#define DOCA4J_EMU_APP_H_

#define DOCA4J_EMU_APP_VERSION 2
/* From this version, an image defines doca4j_emu_generating_empty_cqe if the app has that attribute. */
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

/* An app that is built for coverage calls this last, with the directory of gcov's files. */
void doca4j_emu_report_coverage(const char *directory);

#endif
