#include <doca_dpa_dev.h>

struct rectangle {
    uint32_t width;
    uint32_t height;
} __dpa_global__;

__dpa_rpc__ uint64_t area(struct rectangle shape) {
    return (uint64_t)shape.width * shape.height;
}
