/* Contexts: their settings, start, extension and end. */
#include <fcntl.h>
#include <string.h>

#include "dpa.h"

#define BASE_ONLY(dpa) EMU_REQUIRE((dpa)->base == (dpa), NOT_PERMITTED, "the context is an extension")

static unsigned running_contexts;

static struct doca_dpa *new_context(struct doca_dev *dev, struct doca_dpa *base) {
    struct doca_dpa *dpa = emu_object_new(EMU_DPA, sizeof(*dpa));
    emu_need(dpa, dpa->dev = dev);
    emu_need(dpa, base);
    dpa->base = base ? base : dpa;
    dpa->started = base != NULL;
    dpa->log_level = DOCA_DPA_DEV_LOG_LEVEL_INFO;
    return dpa;
}

doca_error_t doca_dpa_create(struct doca_dev *dev, struct doca_dpa **dpa) {
    EMU_CALL(dev, EMU_DEV);
    const struct emu_function *function = &dev->info->function;
    EMU_REQUIRE(function->profile->dpa_target != NULL, NOT_SUPPORTED, "%s has no DPA", function->profile->name);
    EMU_REQUIRE(function->type == DOCA_PCI_FUNC_TYPE_PF, NOT_SUPPORTED, "a base context needs a PF");
    EMU_RETURN(dpa, new_context(dev, NULL));
}

doca_error_t doca_dpa_device_extend(struct doca_dpa *dpa, struct doca_dev *other_dev, struct doca_dpa **extended_dpa) {
    RUNNING_CALL(dpa);
    EMU_LIVE(other_dev, EMU_DEV);
    EMU_REQUIRE(dpa->base == dpa, INVALID_VALUE, "an extension cannot be extended");
    EMU_REQUIRE(other_dev->info->function.type != DOCA_PCI_FUNC_TYPE_PF, INVALID_VALUE,
                "an extension needs a VF or an SF");
    EMU_RETURN(extended_dpa, new_context(other_dev, dpa));
}

doca_error_t doca_dpa_start(struct doca_dpa *dpa) {
    EMU_CALL(dpa, EMU_DPA);
    EMU_NOT_STARTED(dpa);
    BASE_ONLY(dpa);
    EMU_REQUIRE(dpa->app != NULL, INVALID_VALUE, "the context has no app");
    const char *built_for = dpa->app->description->targets, *device = dpa->dev->info->function.profile->dpa_target;
    EMU_REQUIRE(strstr(built_for, device) != NULL, DRIVER, "the app was built for %s, and the device is %s", built_for,
                device);
    EMU_HAZARD_IF(running_contexts >= MAX_CONTEXTS, is_strict(dpa), DRIVER,
                  "a chip runs at most %d contexts at once. Close some, or share one among your threads.",
                  MAX_CONTEXTS);
    /* It counts from now, since other contexts may start while this one does. */
    running_contexts++;
    doca_error_t status = emu_process_start(dpa);
    dpa->started = status == DOCA_SUCCESS;
    running_contexts -= !dpa->started;
    return status;
}

static doca_error_t stop(struct doca_dpa *dpa) {
    EMU_TRY(emu_check_unused(dpa));
    if (dpa->process) {
        EMU_TRY(emu_process_report_hazards(dpa->process));
        emu_process_stop(dpa);
        running_contexts--;
    }
    dpa->started = false;
    return DOCA_SUCCESS;
}

doca_error_t doca_dpa_stop(struct doca_dpa *dpa) {
    RUNNING_CALL(dpa);
    uint32_t hazards_reported = dpa->base->process->hazards_reported;
    doca_error_t status = stop(dpa);
    if (status != DOCA_SUCCESS) {
        /* Stopping is optional, so callers ignore its failure. The destroy must report the hazards again. */
        dpa->base->process->hazards_reported = hazards_reported;
        return status;
    }
    /* Heap that was left went with the process, which the trace must not take for the end of the context. */
    call_.destroyed = NULL;
    return DOCA_SUCCESS;
}

doca_error_t doca_dpa_destroy(struct doca_dpa *dpa) {
    EMU_CALL(dpa, EMU_DPA);
    EMU_TRY(stop(dpa));
    free(dpa->log_path);
    free(dpa->trace_path);
    return emu_object_destroy(dpa);
}

doca_error_t doca_dpa_peek_at_last_error(const struct doca_dpa *dpa) {
    EMU_CALL(dpa, EMU_DPA);
    return emu_answer(dpa->base->process && dpa->base->process->faulted ? DOCA_ERROR_BAD_STATE : DOCA_SUCCESS);
}

doca_error_t doca_dpa_get_dpa_handle(struct doca_dpa *dpa, doca_dpa_dev_t *handle) {
    RUNNING_CALL(dpa);
    EMU_RETURN(handle, emu_handle_of(dpa));
}

doca_error_t doca_dpa_get_uar_id(const struct doca_dpa *dpa, uint32_t *uar_id) {
    RUNNING_CALL(dpa);
    EMU_RETURN(uar_id, (uint32_t)dpa->object.id);
}

doca_error_t doca_dpa_set_app(struct doca_dpa *dpa, struct doca_dpa_app *app) {
    EMU_CALL(dpa, EMU_DPA);
    EMU_NOT_NULL(app);
    EMU_NOT_STARTED(dpa);
    dpa->app = app;
    return DOCA_SUCCESS;
}

doca_error_t doca_dpa_get_app(struct doca_dpa *dpa, struct doca_dpa_app **app) {
    EMU_CALL(dpa, EMU_DPA);
    EMU_RETURN(app, dpa->base->app);
}

/* The length is the capacity on the way in, and the bytes written on the way out. */
static doca_error_t copy_text(const char *text, char *out, uint32_t *length) {
    EMU_NOT_NULL(out);
    EMU_NOT_NULL(length);
    size_t size = strlen(text) + 1;
    EMU_REQUIRE(size <= *length, INVALID_VALUE, "the text needs a buffer of %zu bytes", size);
    memcpy(out, text, size);
    EMU_RETURN(length, (uint32_t)size);
}

doca_error_t doca_dpa_app_get_name(struct doca_dpa_app *app, char *app_name, uint32_t *app_name_len) {
    EMU_CALL(NULL, EMU_NOTHING);
    EMU_NOT_NULL(app);
    return copy_text(app->description->name, app_name, app_name_len);
}

doca_error_t doca_dpa_set_log_level(struct doca_dpa *dpa, doca_dpa_dev_log_level_t log_level) {
    EMU_CALL(dpa, EMU_DPA);
    BASE_ONLY(dpa);
    EMU_NOT_STARTED(dpa);
    bool is_level =
        log_level == DOCA_DPA_DEV_LOG_LEVEL_DISABLE ||
        (log_level % 10 == 0 && log_level >= DOCA_DPA_DEV_LOG_LEVEL_ERROR && log_level <= DOCA_DPA_DEV_LOG_LEVEL_DEBUG);
    EMU_REQUIRE(is_level, INVALID_VALUE, "%d is no device log level", log_level);
    dpa->log_level = log_level;
    return DOCA_SUCCESS;
}

doca_error_t doca_dpa_get_log_level(struct doca_dpa *dpa, doca_dpa_dev_log_level_t *log_level) {
    EMU_CALL(dpa, EMU_DPA);
    EMU_RETURN(log_level, dpa->base->log_level);
}

static doca_error_t set_path(const struct doca_dpa *dpa, char **setting, const char *path) {
    EMU_NOT_NULL(path);
    EMU_NOT_STARTED(dpa);
    int fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    EMU_REQUIRE(fd >= 0, OPERATING_SYSTEM, "cannot write %s: %m", path);
    close(fd);
    free(*setting);
    *setting = strdup(path);
    return DOCA_SUCCESS;
}

doca_error_t doca_dpa_log_file_set_path(struct doca_dpa *dpa, const char *file_path) {
    EMU_CALL(dpa, EMU_DPA);
    return set_path(dpa, &dpa->log_path, file_path);
}

doca_error_t doca_dpa_log_file_get_path(struct doca_dpa *dpa, char *file_path, uint32_t *file_path_len) {
    EMU_CALL(dpa, EMU_DPA);
    return copy_text(dpa->base->log_path ? dpa->base->log_path : "stdout", file_path, file_path_len);
}

doca_error_t doca_dpa_trace_file_set_path(struct doca_dpa *dpa, const char *file_path) {
    EMU_CALL(dpa, EMU_DPA);
    return set_path(dpa, &dpa->trace_path, file_path);
}

doca_error_t doca_dpa_trace_file_get_path(struct doca_dpa *dpa, char *file_path, uint32_t *file_path_len) {
    EMU_CALL(dpa, EMU_DPA);
    return copy_text(dpa->base->trace_path ? dpa->base->trace_path : "stdout", file_path, file_path_len);
}
