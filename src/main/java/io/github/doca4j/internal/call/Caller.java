package io.github.doca4j.internal.call;

import io.github.doca4j.internal.context.Arguments;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Owned;
import io.github.doca4j.internal.own.Setup;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What calls on one context or extension start from. It gives each thread the {@link Arguments} to fill in. */
public final class Caller implements Supplier<Object> {
    /** A power of two. */
    private static final int FRAMES = 64;

    /** The state of one thread's call, which it reuses for the next so that a call allocates nothing. */
    static final class Frame implements Codec.Admission {
        private final long thread = Thread.currentThread().threadId();
        final Arguments arguments;
        final RpcWorker worker;

        /** Set while a record is being read, whose accessors might make a call of their own. */
        boolean isBusy;

        private Frame(Caller caller) {
            arguments = new Arguments(caller.target);
            worker = caller.worker;
        }

        @Override
        public long admit(Owned resource, long offset) {
            return arguments.admit(resource);
        }
    }

    private final Node target;
    private final RpcWorker worker;

    /**
     * By thread id, and threads that collide replace each other's. A ThreadLocal would let a server's pooled threads keep
     * doca4j's class loader alive.
     */
    private final @Nullable Frame[] frames = new Frame[FRAMES];

    /** For a base context. */
    public Caller(Setup context) {
        this(context.node(), new RpcWorker());
        context.onCloseRun(worker::close);
    }

    private Caller(Node target, RpcWorker worker) {
        this.target = target;
        this.worker = worker;
    }

    public Caller extendedTo(Node extension) {
        return new Caller(extension, worker);
    }

    /** {@return an empty frame that only this thread uses} */
    @Override
    public Object get() {
        long thread = Thread.currentThread().threadId();
        int index = (int) thread & (FRAMES - 1);
        Frame frame = frames[index];
        if (frame == null || frame.thread != thread || frame.isBusy) {
            frame = new Frame(this);
            frames[index] = frame;
        }
        frame.arguments.clear();
        return frame;
    }
}
