/* Schedules launches. All threads of a launch are alive at once, so they can wait for each other. */
#ifndef EMU_DEVICE_LAUNCH_H_
#define EMU_DEVICE_LAUNCH_H_

#include "device/base/event_state.h"

void launch_submit(const struct emu_message *message);
void launches_report_waiting(const struct event *event, const struct emu_status *status);
bool launches_use(uint64_t first_value, uint64_t count);

/* A change of an event starts launches, and the end of a launch changes an event, so the scheduler does both. */
void event_update(struct event *event, uint64_t value, bool adds, const void *caller);
void event_changed(struct event *event);

#endif
