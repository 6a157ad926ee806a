#include "host_object.h"

#include "device/base/host.h"
#include "device/base/runtime_call.h"
#include "device/check/check.h"

uint64_t request_object(enum emu_request op, uint64_t handle, uint64_t first, uint64_t second,
                        const struct emu_work *work, const char *function) {
    RUNTIME_CALL();
    struct emu_message request = {.op = op, .arg = {handle, self->context, first, second}};
    if (work)
        *(struct emu_work *)request.data = *work;
    if (op != EMU_QUERY)
        WHEN_CHECKED(check_tell_outside(op == EMU_COMMIT_SEND || (op == EMU_POST_SEND && second)));
    uint64_t answer = request_host(&request, function);
    if (op == EMU_QUERY)
        WHEN_CHECKED(check_hear_outside());
    return answer;
}
