/* What the dpacc stand-in compiles into an app. Built apps are stored data: only add to this, under a new version. */
#ifndef DOCA4J_EMU_APP_H_
#define DOCA4J_EMU_APP_H_

#define DOCA4J_EMU_APP_VERSION 1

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

/* Returns NULL for an unknown version or a name that the process already has. */
struct doca_dpa_app *doca4j_emu_app_create(const struct doca4j_emu_app *description);

/* The device image's table has the order of the host's, and also ends with a null name. */
struct doca4j_emu_entry {
    const char *name;
    unsigned long (*invoke)(const unsigned char *packed);
};

int doca4j_emu_device_main(const struct doca4j_emu_entry *entries);

#endif
