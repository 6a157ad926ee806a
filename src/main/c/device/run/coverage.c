/* Turns the counts that gcov has written into a report, with the script that lies beside this library. */
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

#include "device/base/device.h"

void doca4j_emu_report_coverage(const char *directory) {
    Dl_info library;
    if (!dladdr((void *)doca4j_emu_report_coverage, &library))
        return;
    char script[PATH_MAX];
    snprintf(script, sizeof(script), "%.*s/../../tools/dpacc-lcov",
             (int)(strrchr(library.dli_fname, '/') - library.dli_fname), library.dli_fname);
    char *arguments[] = {"bash", script, (char *)directory, NULL};
    pid_t reporter;
    if (posix_spawnp(&reporter, arguments[0], NULL, NULL, arguments, environ) == 0)
        TEMP_FAILURE_RETRY(waitpid(reporter, NULL, 0));
}
