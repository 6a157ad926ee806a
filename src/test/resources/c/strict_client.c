/* Starts the app "hazards" twice to log a long line, and prints how many threads a launch may have. */
#include <doca_dev.h>
#include <doca_dpa.h>
#include <doca_log.h>
#include <stdio.h>

extern struct doca_dpa_app *hazards;
extern doca_dpa_func_t say_much;

int main(void) {
    struct doca_log_backend *log;
    struct doca_devinfo **list;
    struct doca_dev *dev;
    uint32_t count;
    unsigned threads = 0;
    if (doca_log_backend_create_with_file_sdk(stderr, &log) ||
        doca_log_backend_set_sdk_level(log, DOCA_LOG_LEVEL_WARNING) || doca_devinfo_create_list(&list, &count) ||
        doca_dev_open(list[0], &dev))
        return 1;
    for (int round = 0; round < 2; round++) {
        struct doca_dpa *dpa;
        uint64_t result;
        if (doca_dpa_create(dev, &dpa) || doca_dpa_set_app(dpa, hazards) || doca_dpa_start(dpa) ||
            doca_dpa_rpc(dpa, say_much, &result) || doca_dpa_get_max_threads_per_kernel(dpa, &threads) ||
            doca_dpa_destroy(dpa))
            return 1;
    }
    printf("%u\n", threads);
    return 0;
}
