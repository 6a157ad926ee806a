package io.github.doca4j.internal.sdk;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.raw.doca_dpa_h.doca_dpa_kernel_launch_update_set;
import io.github.doca4j.raw.doca_dpa_h.doca_dpa_rpc;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class VariadicFunctionTest {
    @ParameterizedTest
    @EnumSource
    void theFixedParametersAreTheGeneratedOnesWithPointersAsLongs(VariadicFunction function) {
        FunctionDescriptor generated = switch (function) {
            case RPC -> doca_dpa_rpc.makeInvoker().descriptor();
            case LAUNCH -> doca_dpa_kernel_launch_update_set.makeInvoker().descriptor();
        };
        MethodType expected = generated.toMethodType();
        for (int i = 0; i < expected.parameterCount(); i++) {
            if (expected.parameterType(i) == MemorySegment.class) {
                expected = expected.changeParameterType(i, long.class);
            }
        }
        assertThat(function.link().type()).isEqualTo(expected);
    }
}
