/* Starts a device image as a child that shares nothing with its parent but the given descriptors. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "room.h"

static void format_variable(char out[PATH_MAX], const char *name, const char *value) {
    snprintf(out, PATH_MAX, "%s=%s", name, value ? value : "");
}

char *emu_wrapper(void) {
    char *wrapper = getenv("DOCA4J_EMULATOR_WRAPPER");
    return wrapper && *wrapper ? wrapper : NULL;
}

static int run_image(pid_t *pid, const posix_spawn_file_actions_t *actions, const posix_spawnattr_t *attributes) {
    /* The image finds the device runtime beside this library. */
    Dl_info self;
    char library[PATH_MAX], library_path[PATH_MAX], path[PATH_MAX], image[32];
    if (!dladdr((void *)emu_spawn, &self) || !realpath(self.dli_fname, library))
        return ENOENT;
    format_variable(library_path, "LD_LIBRARY_PATH", dirname(library));
    format_variable(path, "PATH", getenv("PATH"));
    snprintf(image, sizeof(image), "/proc/self/fd/%d", EMU_FD_IMAGE);
    char *environment[] = {library_path, path, "UBSAN_OPTIONS=print_stacktrace=1",
                           "ASAN_OPTIONS=detect_leaks=0:print_legend=0", NULL};
    char *wrapped[] = {emu_wrapper(), image, NULL};
    char **arguments = wrapped[0] ? wrapped : wrapped + 1;
    return posix_spawnp(pid, arguments[0], actions, attributes, arguments, environment);
}

static int spawn(pid_t *pid, const int fds[EMU_FD_END]) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    /* Through copies above the targets, so that one dup2 cannot overwrite the source of the next. */
    int copies[EMU_FD_END];
    for (int fd = EMU_FD_REPORT; fd < EMU_FD_END; fd++) {
        copies[fd] = fcntl(fds[fd], F_DUPFD_CLOEXEC, EMU_FD_END);
        posix_spawn_file_actions_adddup2(&actions, copies[fd], fd);
    }

    /* Its own process group keeps Ctrl-C from faulting it while the host is still cleaning up. */
    posix_spawnattr_t attributes;
    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);

    int error = run_image(pid, &actions, &attributes);

    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    for (int fd = EMU_FD_REPORT; fd < EMU_FD_END; fd++)
        close(copies[fd]);
    return error;
}

/* Returns whether it has written all of it. */
static bool write_image(int file, const struct doca4j_emu_app *app) {
    ssize_t size = app->image_end - app->image;
    return file >= 0 && write(file, app->image, (size_t)size) == size;
}

/* A debugger that attaches looks for the executable by its name. Returns a descriptor, or -1. */
static int open_named_image(struct emu_process *process) {
    const char *directory = getenv("TMPDIR");
    if (asprintf(&process->image_path, "%s/doca4j-image-XXXXXX", directory && *directory ? directory : P_tmpdir) < 0)
        abort();
    int file = mkostemp(process->image_path, O_CLOEXEC);
    if (file < 0) {
        free(process->image_path);
        process->image_path = NULL;
        return -1;
    }
    bool is_whole = write_image(file, process->dpa->app->description) && fchmod(file, S_IRWXU) == 0;
    close(file);
    /* The directory may be mounted to forbid running programs. */
    return is_whole && access(process->image_path, X_OK) == 0 ? open(process->image_path, O_RDONLY | O_CLOEXEC) : -1;
}

int emu_spawn(struct emu_process *process, int fds[EMU_FD_END]) {
    const struct doca4j_emu_app *app = process->dpa->app->description;
    if (!emu_file_may_hold((uint64_t)(app->image_end - app->image)))
        return EFBIG;
    fds[EMU_FD_IMAGE] = open_named_image(process);
    if (fds[EMU_FD_IMAGE] >= 0 && spawn(&process->pid, fds) == 0)
        return 0;
    /* A file without a name can always be run, also while a child that another thread has forked holds it open. */
    close(fds[EMU_FD_IMAGE]);
    fds[EMU_FD_IMAGE] = memfd_create("dpa-image", MFD_CLOEXEC);
    return write_image(fds[EMU_FD_IMAGE], app) ? spawn(&process->pid, fds) : errno;
}
