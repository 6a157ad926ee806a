package io.github.doca4j.internal.sdk;

import static io.github.doca4j.raw.doca_dpa_h.DOCA_DPA_DEV_LOG_LEVEL_DEBUG;
import static io.github.doca4j.raw.doca_dpa_h.DOCA_DPA_DEV_LOG_LEVEL_DISABLE;
import static io.github.doca4j.raw.doca_dpa_h.DOCA_DPA_DEV_LOG_LEVEL_ERROR;
import static io.github.doca4j.raw.doca_dpa_h.DOCA_DPA_DEV_LOG_LEVEL_INFO;
import static io.github.doca4j.raw.doca_dpa_h.DOCA_DPA_DEV_LOG_LEVEL_WARNING;

import org.apache.logging.log4j.Level;

/** Turns a Log4j level into that of a DPA context. */
public final class DeviceLevels {
    private DeviceLevels() {}

    public static int of(Level level) {
        if (level.isLessSpecificThan(Level.INFO)) {
            return level.isLessSpecificThan(Level.DEBUG)
                    ? DOCA_DPA_DEV_LOG_LEVEL_DEBUG()
                    : DOCA_DPA_DEV_LOG_LEVEL_INFO();
        }
        if (level.isLessSpecificThan(Level.ERROR)) {
            return level.isLessSpecificThan(Level.WARN)
                    ? DOCA_DPA_DEV_LOG_LEVEL_WARNING()
                    : DOCA_DPA_DEV_LOG_LEVEL_ERROR();
        }
        return DOCA_DPA_DEV_LOG_LEVEL_DISABLE();
    }
}
