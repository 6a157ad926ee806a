package io.github.doca4j.internal.base;

import java.util.List;
import java.util.Locale;
import java.util.ServiceLoader;
import java.util.Set;
import org.apache.logging.log4j.spi.Provider;

/** What a program has given Log4j, found without the time that starting Log4j takes. */
final class Log4jSetup {
    private static final List<String> SETTINGS_FILES =
            List.of("log4j2.component.properties", "log4j2.system.properties", "log4j2.simplelog.properties");

    /** Whether a provider is declared in a module or on the class path. A setting can name one too. */
    static final boolean DECLARES_PROVIDER = declaresProvider();

    /** If so, warnings and errors go to stderr, and nothing else is logged. */
    static final boolean IS_ABSENT = !DECLARES_PROVIDER && !mayHaveSettings();

    private Log4jSetup() {}

    private static boolean declaresProvider() {
        Log4jSetup.class.getModule().addUses(Provider.class);
        ClassLoader loader = Provider.class.getClassLoader();
        return ServiceLoader.load(Provider.class, loader).iterator().hasNext()
                || loader.getResource("META-INF/log4j-provider.properties") != null;
    }

    private static boolean mayHaveSettings() {
        ClassLoader context = Thread.currentThread().getContextClassLoader();
        ClassLoader own = Provider.class.getClassLoader();
        for (String file : SETTINGS_FILES) {
            if (own.getResource(file) != null
                    || (context != null && !context.equals(own) && context.getResource(file) != null)) {
                return true;
            }
        }
        return choosesLogger(System.getProperties().stringPropertyNames())
                || choosesLogger(System.getenv().keySet());
    }

    private static boolean choosesLogger(Set<String> settings) {
        for (String setting : settings) {
            // Log4j accepts many spellings of each.
            String name = setting.toLowerCase(Locale.ROOT);
            if (name.contains("log4j")
                    && (name.contains("simple") || name.contains("provider") || name.contains("factory"))) {
                return true;
            }
        }
        return false;
    }
}
