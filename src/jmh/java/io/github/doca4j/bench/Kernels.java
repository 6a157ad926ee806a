package io.github.doca4j.bench;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Launch;
import io.github.doca4j.Launched;

/** The measured functions of {@code kernels.c}. A resource is among the arguments, so that its checks count. */
interface Kernels {
    long sum(DeviceBuffer first, long second, int third);

    Launched nothing(Launch launch, DeviceBuffer first, long second, int third);

    /** The same kernel, for a caller that does not wait for it. */
    interface Unawaited {
        void nothing(Launch launch, DeviceBuffer first, long second, int third);
    }
}
