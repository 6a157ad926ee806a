/* The halves of a context's objects that live in its DPA process. */
#include <string.h>

#include "checker.h"

doca_error_t emu_dpa_check_running(const struct doca_dpa *dpa) {
    EMU_STARTED(dpa);
    EMU_REQUIRE(!dpa->base->process->faulted, BAD_STATE, "the context has had a device fault");
    return DOCA_SUCCESS;
}

doca_error_t emu_device_create(const struct doca_dpa *dpa, const void *object, const uint64_t details[8]) {
    EMU_TRY(emu_dpa_check_running(dpa));
    struct emu_message message = {.op = EMU_CREATE, .arg = {emu_handle_of(object), emu_handle_of(dpa)}};
    memcpy(&message.arg[2], details, 8 * sizeof(*details));
    return emu_process_ask(dpa->base->process, &message);
}

void emu_device_destroy(const struct doca_dpa *dpa, const void *object) {
    const struct emu_object *header = object;
    struct emu_process *process = dpa->base->process;
    struct emu_message stop = {.op = EMU_THREAD_STOP, .arg = {emu_handle_of(object)}};
    for (struct emu_message message = stop; header->kind == EMU_THREAD && emu_process_ask_if_alive(process, &message);
         message = stop)
        emu_pause();
    if (header->kind == EMU_THREAD)
        emu_checker_note_look(process);
    if (emu_process_ask_if_alive(process, &(struct emu_message){.op = EMU_DESTROY, .arg = {emu_handle_of(object)}}))
        emu_violation(emu_current_call()->function, "a %s is destroyed under a launch that was given it",
                      emu_kind_name(header->kind));
}

void emu_push_element(const struct doca_dpa *dpa, const void *completion, const struct emu_element *element) {
    struct emu_message message = {.op = EMU_COMPLETE, .length = sizeof(*element), .arg = {emu_handle_of(completion)}};
    memcpy(message.data, element, sizeof(*element));
    if (completion)
        emu_process_notify(dpa->base->process, &message);
}

const char *emu_check_selected(const struct doca_dpa *dpa, const struct emu_message *request) {
    return dpa && request->arg[1] == emu_handle_of(dpa)
               ? NULL
               : "the object is of another context; call doca_dpa_dev_device_set first";
}
