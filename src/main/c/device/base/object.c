#include "object.h"

#include <search.h>
#include <stdlib.h>

#include "death.h"

static void *objects;

static int compare_handles(const void *left, const void *right) {
    uint64_t a = ((const struct device_object *)left)->handle, b = ((const struct device_object *)right)->handle;
    return (a > b) - (a < b);
}

void object_create(const struct object_class *class, const uint64_t *arg) {
    struct device_object *object = device_alloc(class->size);
    *object = (struct device_object){arg[0], arg[1], class};
    class->init(object, &arg[2]);
    if (tsearch(object, &objects, compare_handles) == NULL)
        abort();
}

void object_destroy(uint64_t handle) {
    struct device_object *object = object_find(handle);
    tdelete(object, &objects, compare_handles);
    object->class->release(object);
    free(object);
}

static void report_status(const struct device_object *object, const struct emu_status *status) {
    if (object && object->class->report_status)
        object->class->report_status(object, status);
}

static void report_in_order(const void *node, VISIT visit, void *status) {
    if (visit == postorder || visit == leaf)
        report_status(*(struct device_object *const *)node, status);
}

void objects_report_status(uint64_t handle) {
    device.shared->status[0] = '\0';
    struct emu_status status = {fmemopen(device.shared->status, EMU_STATUS_BYTES, "w"), handle != 0};
    if (status.lines == NULL)
        abort();
    if (handle)
        report_status(object_find(handle), &status);
    else
        twalk_r(objects, report_in_order, &status);
    fclose(status.lines);
}

void *object_find(uint64_t handle) {
    struct device_object **found = tfind(&(struct device_object){.handle = handle}, &objects, compare_handles);
    return found ? *found : NULL;
}

void *object_resolve(uint64_t handle, enum emu_kind kind, bool own_context, const char *function) {
    struct device_object *object = object_find(handle);
    RULE(object && emu_handle_kind(handle) == kind, "%s: %#lx is no live %s handle of this context", function, handle,
         emu_kind_name(kind));
    RULE(!own_context || object->context == self->context,
         "%s: the %s is of another context; call doca_dpa_dev_device_set first", function, emu_kind_name(kind));
    return object;
}
