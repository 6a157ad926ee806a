/* Turns what the checker has found into hazards: one for each line and rule, however many calls the line became. */
#include <stdarg.h>
#include <stdio.h>

#include "device/base/hazard.h"
#include "device/base/image.h"
#include "device/base/runtime_call.h"
#include "watched.h"

#define LINE_BYTES 128

static struct site {
    const void *caller;
    char *line;
    /* A bit for each rule. A site in an unchecked function has them all from the start. */
    _Atomic unsigned reported;
} sites[MAX_SITES];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

uint32_t site_add(const void *caller) {
    static _Atomic uint32_t last_site;
    uint32_t site = last_site < MAX_SITES ? ++last_site : MAX_SITES;
    if (site >= MAX_SITES)
        return 0;
    sites[site].caller = caller;
    sites[site].reported = image_is_unchecked(caller) ? ~0u : 0;
    memory.sites[((uintptr_t)caller - memory.code) / 4] = (uint16_t)site;
    return site;
}

bool is_reported(enum rule rule, uint32_t site) {
    return sites[site].reported >> rule & 1 || device.shared->hazards.count >= EMU_MAX_HAZARDS;
}

static const char *line_of(uint32_t index) {
    struct site *site = &sites[index];
    if (site->line == NULL) {
        site->line = device_alloc(LINE_BYTES);
        if (!hazard_find_line(site->caller, site->line, LINE_BYTES))
            snprintf(site->line, LINE_BYTES, "an unknown line (site %u)", index);
    }
    return site->line;
}

/* The two lines of a race may come in either order. Other findings give their line twice. */
static bool is_new(enum rule rule, const char *line, const char *other) {
    static struct known {
        enum rule rule;
        const char *first, *second;
    } known[EMU_MAX_HAZARDS];
    static unsigned count;
    struct known finding =
        strcmp(line, other) < 0 ? (struct known){rule, line, other} : (struct known){rule, other, line};
    for (const struct known *old = known; old < known + count; old++)
        if (old->rule == rule && strcmp(old->first, finding.first) == 0 && strcmp(old->second, finding.second) == 0)
            return false;
    if (count == EMU_MAX_HAZARDS)
        return false;
    known[count++] = finding;
    return true;
}

/* The main thread reports too, for the host's copies, and is no executor. */
static void begin(void) {
    if (self)
        runtime_enter(false);
    pthread_mutex_lock(&lock);
}

/* The site is marked only now, so that no thread passes it by and ends its launch before the host can hear of it. */
static void end(enum rule rule, uint32_t site) {
    sites[site].reported |= 1u << rule;
    pthread_mutex_unlock(&lock);
    if (self)
        runtime_leave(&(bool){false});
}

static void publish(const char *line, const char *kernel, const char *finding) {
    char text[EMU_HAZARD_BYTES];
    snprintf(text, sizeof(text), "%.127s, in %.100s: %.400s", line, kernel, finding);
    hazard_publish(text);
}

void report(enum rule rule, uint32_t site, const char *kernel, const char *format, ...) {
    if (is_reported(rule, site))
        return;
    begin();
    if (is_new(rule, line_of(site), line_of(site))) {
        char finding[EMU_HAZARD_BYTES];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(finding, sizeof(finding), format, arguments);
        va_end(arguments);
        publish(line_of(site), kernel, finding);
    }
    end(rule, site);
}

static const char *name_of(uint64_t access) {
    return access & ACCESS_STORES ? "store" : "load";
}

void report_race(uint64_t access, uint64_t earlier) {
    uint32_t site = record_site(access);
    if (is_reported(RULE_RACE, site) || image_is_unchecked(sites[record_site(earlier)].caller))
        return;
    begin();
    if (is_new(RULE_RACE, line_of(site), line_of(record_site(earlier)))) {
        char finding[EMU_HAZARD_BYTES];
        snprintf(finding, sizeof(finding),
                 "data race: nothing orders this %s and another thread's %s at %s. Give each thread its own bytes, use "
                 "atomics, or order the two with an event or with a flag between fences.",
                 name_of(access), name_of(earlier), line_of(record_site(earlier)));
        publish(line_of(site), self->entry->name, finding);
    }
    end(RULE_RACE, site);
}
