/*
 * A hazard is something that runs here and would fail, or might, on a device. Its text starts with its place, and then
 * gives the rule and the fix. Equal texts count as one, so a text holds no value that differs from call to call.
 */
#ifndef EMU_HAZARDS_H_
#define EMU_HAZARDS_H_

#include "call.h"

/* For a hazard of the current call. In strict mode the call fails with the code, and otherwise it goes on. */
#define EMU_HAZARD_IF(condition, strict, code, ...)                                                                    \
    EMU_TRY((condition) ? emu_call_hazard(strict, DOCA_ERROR_##code, __VA_ARGS__) : DOCA_SUCCESS)

doca_error_t emu_call_hazard(bool strict, doca_error_t status, const char *format, ...) PRINTF_LIKE(3);

/* Lists the hazard, and warns of it if that is asked for and it is new. Neither this nor the above needs the lock. */
void emu_list_hazard(const char *text, bool warns);

#endif
