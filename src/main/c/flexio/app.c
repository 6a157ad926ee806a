/* The apps of this process. An app's constructor registers it here, as it would with FlexIO. */
#include <string.h>

#include "core/model.h"

static struct doca_dpa_app *apps;

struct doca_dpa_app *doca4j_emu_app_create(const struct doca4j_emu_app *description) {
    if (description->version > DOCA4J_EMU_APP_VERSION)
        return NULL;
    emu_lock();
    struct doca_dpa_app *namesake = apps, *app = NULL;
    while (namesake && strcmp(namesake->description->name, description->name) != 0)
        namesake = namesake->next;
    if (namesake == NULL) {
        app = emu_alloc(sizeof(*app));
        *app = (struct doca_dpa_app){.next = apps, .description = description};
        apps = app;
    }
    emu_unlock();
    return app;
}
