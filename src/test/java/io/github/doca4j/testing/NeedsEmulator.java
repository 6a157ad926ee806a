package io.github.doca4j.testing;

import io.github.doca4j.emulator.Emulator;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import net.jqwik.api.lifecycle.AddLifecycleHook;
import net.jqwik.api.lifecycle.LifecycleContext;
import net.jqwik.api.lifecycle.SkipExecutionHook;

/** Skips a jqwik property on hardware. An assumption cannot do that, since jqwik takes it to reject one sample. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
@AddLifecycleHook(NeedsEmulator.Hook.class)
public @interface NeedsEmulator {
    final class Hook implements SkipExecutionHook {
        @Override
        public SkipResult shouldBeSkipped(LifecycleContext context) {
            return Emulator.isInUse() ? SkipResult.doNotSkip() : SkipResult.skip("needs the emulator");
        }
    }
}
