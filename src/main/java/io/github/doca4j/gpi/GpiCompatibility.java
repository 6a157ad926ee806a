package io.github.doca4j.gpi;

import io.github.doca4j.DocaException;
import io.github.doca4j.MissingFunctionException;
import io.github.doca4j.internal.gpi.GpiCalls;
import io.github.doca4j.internal.gpi.Versions;
import io.github.doca4j.internal.load.Libraries;
import io.github.doca4j.internal.load.Loader;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whether the installed GPI can be called safely. The C types in doca4j's bindings are inferred, so the installed
 * {@code doca_gpi.h} must agree with them in the number and kind of all arguments. GPI's four libraries must also be of
 * one version.
 */
public final class GpiCompatibility {
    private static volatile @Nullable GpiCompatibility checked;

    private final List<String> installProblems = new ArrayList<>();
    /** Null if the install has problems, since reading its header takes a run of the compiler. */
    private final @Nullable GpiCalls calls;

    private GpiCompatibility(Libraries libraries) {

        try {
            GpiCalls.functions().forEach(libraries::require);
        } catch (MissingFunctionException missing) {
            installProblems.add(String.valueOf(missing.getMessage()));
        }
        Versions.mismatch(libraries.install()).ifPresent(installProblems::add);
        calls = installProblems.isEmpty() ? new GpiCalls(libraries.install()) : null;
    }

    /** {@return the verdict on this JVM's backend} It calls no function of GPI. */
    public static GpiCompatibility check() {
        GpiCompatibility known = checked;
        if (known == null) {
            known = new GpiCompatibility(Loader.libraries());
            if (known.isUsable()) {
                checked = known;
            }
        }
        return known;
    }

    /** {@return whether GPI opens with no opt-in} */
    public boolean isUsable() {
        return problems().isEmpty();
    }

    /** {@return what stands in the way, a sentence or two each} */
    public List<String> problems() {
        return calls != null ? calls.headerProblems() : List.copyOf(installProblems);
    }

    GpiCalls require(boolean skipsHeaderCheck) {
        if (calls == null) {
            throw new DocaException("GPI cannot be opened. " + String.join(" ", installProblems));
        }
        if (!skipsHeaderCheck && !isUsable()) {
            throw new DocaException("GPI cannot be opened, since a call could crash the JVM. "
                    + String.join(" ", problems()) + " To take that risk, use Gpi.Builder.skipHeaderCheck().");
        }
        return calls;
    }

    @Override
    public String toString() {
        return isUsable() ? "GPI is usable" : String.join("\n", problems());
    }
}
