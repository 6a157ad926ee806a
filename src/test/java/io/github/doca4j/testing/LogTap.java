package io.github.doca4j.testing;

import java.util.function.Consumer;
import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.Configurator;

/** An appender that hands on one logger's warnings and errors until it is closed. It hides nothing that is thrown. */
public final class LogTap extends AbstractAppender implements AutoCloseable {
    public static final String LIBRARY = "io.github.doca4j";
    public static final String KERNEL = "io.github.doca4j.kernel";

    private final Logger root = (Logger) LogManager.getRootLogger();
    private final Level levelBefore = root.getLevel();
    private final Consumer<LogEvent> consumer;

    private LogTap(String logger, Consumer<LogEvent> consumer) {
        super(logger, null, null, false, null);
        this.consumer = consumer;
    }

    public static LogTap on(String logger, Consumer<LogEvent> consumer) {
        LogTap tap = new LogTap(logger, consumer);
        tap.start();
        tap.root.addAppender(tap);
        Configurator.setRootLevel(Level.WARN);
        return tap;
    }

    @Override
    public void append(LogEvent event) {
        if (event.getLoggerName().equals(getName())) {
            consumer.accept(event);
        }
    }

    @Override
    public void close() {
        Configurator.setRootLevel(levelBefore);
        root.removeAppender(this);
    }
}
