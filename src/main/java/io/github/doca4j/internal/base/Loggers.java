package io.github.doca4j.internal.base;

import java.util.stream.Stream;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.Logger;
import org.apache.logging.log4j.simple.SimpleLogger;
import org.apache.logging.log4j.simple.SimpleLoggerContextFactory;
import org.apache.logging.log4j.spi.LoggerContext;
import org.apache.logging.log4j.util.PropertiesUtil;
import org.jspecify.annotations.Nullable;

/**
 * Finds loggers. Without a provider Log4j falls back to its simple logger, but first prints an error, which a project
 * that merely depends on doca4j has not earned. So then the simple logger is taken directly.
 */
final class Loggers {

    private static final @Nullable LoggerContext WITHOUT_PROVIDER = hasProvider()
            ? null
            : SimpleLoggerContextFactory.INSTANCE.getContext(Loggers.class.getName(), null, null, false);

    private Loggers() {}

    static Logger get(String name) {
        if (WITHOUT_PROVIDER == null) {
            return LogManager.getLogger(name);
        }
        SimpleLogger logger = (SimpleLogger) WITHOUT_PROVIDER.getLogger(name);
        // Left to itself, the simple logger drops warnings.
        if (!SimpleSettings.chooseLevelOf(name)) {
            logger.setLevel(Level.WARN);
        }
        return logger;
    }

    private static boolean hasProvider() {
        return Log4jSetup.DECLARES_PROVIDER
                || Stream.of("log4j.provider", "log4j2.loggerContextFactory")
                        .anyMatch(PropertiesUtil.getProperties()::hasProperty);
    }

    /** The settings as the simple logger reads them, from its own file too. */
    private static final class SimpleSettings {
        private static final String PREFIX = "org.apache.logging.log4j.simplelog.";
        private static final PropertiesUtil ALL = new PropertiesUtil("log4j2.simplelog.properties");

        static boolean chooseLevelOf(String logger) {
            return ALL.hasProperty(PREFIX + "level") || ALL.hasProperty(PREFIX + logger + ".level");
        }
    }
}
