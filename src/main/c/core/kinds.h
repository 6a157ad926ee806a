/* The kinds of emulated objects, and their names in traces and reports. */
#ifndef EMU_KINDS_H_
#define EMU_KINDS_H_

enum emu_kind {
    EMU_NOTHING,
    EMU_DEVINFO_LIST,
    EMU_DEVINFO,
    EMU_DEV,
    EMU_DPA,
    EMU_MEMORY,
    EMU_SYNC_EVENT,
    EMU_MMAP,
    EMU_BUF,
    EMU_BUF_INVENTORY,
    EMU_BUF_ARR,
    EMU_HASH_TABLE,
    EMU_EU_AFFINITY,
    EMU_EU_GROUP_AFFINITY,
    EMU_RESOURCES,
    EMU_THREAD,
    EMU_THREAD_GROUP,
    EMU_COMPLETION,
    EMU_NOTIFICATION,
    EMU_ASYNC_OPS,
    EMU_KIND_COUNT,
};

static inline const char *emu_kind_name(enum emu_kind kind) {
    static const char *const names[EMU_KIND_COUNT] = {
        [EMU_NOTHING] = "nothing",
        [EMU_DEVINFO_LIST] = "devinfo_list",
        [EMU_DEVINFO] = "devinfo",
        [EMU_DEV] = "dev",
        [EMU_DPA] = "dpa",
        [EMU_MEMORY] = "memory",
        [EMU_SYNC_EVENT] = "sync_event",
        [EMU_MMAP] = "mmap",
        [EMU_BUF] = "buf",
        [EMU_BUF_INVENTORY] = "buf_inventory",
        [EMU_BUF_ARR] = "buf_arr",
        [EMU_HASH_TABLE] = "hash_table",
        [EMU_EU_AFFINITY] = "eu_affinity",
        [EMU_EU_GROUP_AFFINITY] = "eu_group_affinity",
        [EMU_RESOURCES] = "resources",
        [EMU_THREAD] = "thread",
        [EMU_THREAD_GROUP] = "thread_group",
        [EMU_COMPLETION] = "completion",
        [EMU_NOTIFICATION] = "notification_completion",
        [EMU_ASYNC_OPS] = "async_ops",
    };
    return names[kind];
}

#endif
