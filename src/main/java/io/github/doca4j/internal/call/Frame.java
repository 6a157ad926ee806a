package io.github.doca4j.internal.call;

import io.github.doca4j.Resource;
import io.github.doca4j.internal.context.Arguments;

/** One call while its arguments are filled in, and until it is made. */
final class Frame extends Arguments implements Codec.Admission {
    final Caller caller;

    Frame(Caller caller, int words) {
        super(caller.target(), words);
        this.caller = caller;
    }

    @Override
    public long admit(Resource resource, long offset) {
        return admit(resource);
    }
}
