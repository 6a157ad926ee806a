#include "source.h"

#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <link.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

#define MAX_FRAMES 12

static char image[32];
static uintptr_t image_bias, code_start, code_end;

static int find_image(struct dl_phdr_info *executable, size_t size, void *unused) {
    (void)size, (void)unused;
    image_bias = executable->dlpi_addr;
    for (const ElfW(Phdr) *segment = executable->dlpi_phdr; segment < executable->dlpi_phdr + executable->dlpi_phnum;
         segment++) {
        if (segment->p_type == PT_LOAD && segment->p_flags & PF_X) {
            code_start = image_bias + segment->p_vaddr;
            code_end = code_start + segment->p_memsz;
        }
    }
    return 1;
}

void source_init(void) {
    snprintf(image, sizeof(image), "/proc/self/fd/%d", EMU_FD_IMAGE);
    dl_iterate_phdr(find_image, NULL);
    /* The first call loads the unwinder, which a signal handler cannot safely do. */
    void *frame;
    backtrace(&frame, 1);
}

uintptr_t source_image_bias(void) {
    return image_bias;
}

void source_print_frames(uintptr_t faulting_pc) {
    void *frames[4 * MAX_FRAMES];
    char addresses[MAX_FRAMES][20];
    char *arguments[MAX_FRAMES + 5] = {"addr2line", "-fip", "-e", image};
    int count = 0, depth = backtrace(frames, 4 * MAX_FRAMES);
    for (int i = 0; i < depth && count < MAX_FRAMES; i++) {
        uintptr_t pc = (uintptr_t)frames[i];
        if (pc < code_start || pc >= code_end)
            continue;
        /* A return address is just past its call. */
        snprintf(addresses[count], sizeof(*addresses), "%#lx", pc - image_bias - (pc != faulting_pc));
        arguments[4 + count] = addresses[count];
        count++;
    }
    pid_t symbolizer;
    dup2(EMU_FD_REPORT, STDOUT_FILENO);
    if (count > 0 && posix_spawnp(&symbolizer, arguments[0], NULL, NULL, arguments, environ) == 0)
        waitpid(symbolizer, NULL, 0);
}

static void write_line_to(int fd, const void *caller) {
    char address[20];
    snprintf(address, sizeof(address), "%#lx", (uintptr_t)caller - image_bias - 1);
    char *arguments[] = {"addr2line", "-s", "-e", image, address, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, fd, STDOUT_FILENO);
    /* Our own stderr is the crash file. */
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t symbolizer;
    if (posix_spawnp(&symbolizer, arguments[0], &actions, NULL, arguments, environ) == 0)
        TEMP_FAILURE_RETRY(waitpid(symbolizer, NULL, 0));
    posix_spawn_file_actions_destroy(&actions);
}

bool source_find_line(const void *caller, char *line, size_t size) {
    int ends[2];
    if ((uintptr_t)caller < code_start || (uintptr_t)caller > code_end || pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0)
        return false;
    write_line_to(ends[1], caller);
    ssize_t length = read(ends[0], line, size - 1);
    close(ends[0]);
    close(ends[1]);
    line[length > 0 ? length : 0] = '\0';
    char *remark = strstr(line, " (discriminator");
    *(remark ? remark : strchrnul(line, '\n')) = '\0';
    return line[0] != '\0' && strchr(line, '?') == NULL;
}
