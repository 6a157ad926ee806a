/* The emulated machine: which devices it has, how long a kernel may run, and whether it is strict. */
#include <doca4j_emu.h>
#include <string.h>

#include "model.h"

#define DEFAULT_WATCHDOG_MILLISECONDS 12000
#define DEFAULT_RPC_LIMIT_MILLISECONDS 6000

static const struct emu_profile profiles[] = {
    {"bluefield-3", "nv-dpa-bf3", 2, DOCA_PCI_FUNC_TYPE_VF, false, true},
    {"bluefield-3-arm", "nv-dpa-bf3", 2, DOCA_PCI_FUNC_TYPE_SF, true, true},
    {"bluefield-2", NULL, 2, DOCA_PCI_FUNC_TYPE_VF, false, false},
    {"connectx-7", "nv-dpa-cx7", 2, DOCA_PCI_FUNC_TYPE_VF, false, false},
    {"connectx-8", "nv-dpa-cx8", 2, DOCA_PCI_FUNC_TYPE_VF, false, true},
    {"connectx-9", "nv-dpa-cx9", 1, DOCA_PCI_FUNC_TYPE_VF, false, true},
    {"none", NULL, 0, DOCA_PCI_FUNC_TYPE_VF, false, false},
};

static _Atomic(const struct emu_profile *) profile = profiles;
static _Atomic uint32_t watchdog = DEFAULT_WATCHDOG_MILLISECONDS, rpc_limit = DEFAULT_RPC_LIMIT_MILLISECONDS;
static atomic_bool strict;

int doca4j_emu_set_profile(const char *name) {
    for (size_t i = 0; i < sizeof(profiles) / sizeof(*profiles); i++) {
        if (strcmp(profiles[i].name, name) == 0) {
            profile = &profiles[i];
            return 0;
        }
    }
    return -1;
}

void doca4j_emu_set_watchdog(uint32_t milliseconds) {
    watchdog = milliseconds;
}

void doca4j_emu_set_rpc_limit(uint32_t milliseconds) {
    rpc_limit = milliseconds;
}

void doca4j_emu_set_strict(int enabled) {
    strict = enabled;
}

static void read_milliseconds(const char *variable, _Atomic uint32_t *setting) {
    const char *text = getenv(variable);
    if (text && *text && text[strspn(text, "0123456789")] == '\0')
        *setting = (uint32_t)strtoul(text, NULL, 10);
}

/* For C programs, which have no test kit. An unknown profile shows no device, and listing says why. */
__attribute__((constructor)) static void read_environment(void) {
    const char *name = getenv("DOCA4J_EMULATOR_PROFILE"), *mode = getenv("DOCA4J_EMULATOR_STRICT");
    if (name && *name && doca4j_emu_set_profile(name) != 0)
        profile = NULL;
    /* A misspelt value must not switch the checks off. */
    strict = mode == NULL || (strcasecmp(mode, "false") != 0 && strcmp(mode, "0") != 0);
    read_milliseconds("DOCA4J_EMULATOR_WATCHDOG_MS", &watchdog);
    read_milliseconds("DOCA4J_EMULATOR_RPC_LIMIT_MS", &rpc_limit);
}

const struct emu_profile *emu_current_profile(void) {
    return profile;
}

uint32_t emu_watchdog_milliseconds(void) {
    return watchdog;
}

uint32_t emu_rpc_limit_milliseconds(void) {
    return rpc_limit;
}

bool emu_is_strict(void) {
    return strict;
}
