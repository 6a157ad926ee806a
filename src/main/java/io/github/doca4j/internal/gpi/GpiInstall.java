package io.github.doca4j.internal.gpi;

import io.github.doca4j.DocaException;
import io.github.doca4j.MissingFunctionException;
import io.github.doca4j.internal.load.Libraries;
import io.github.doca4j.internal.load.Loader;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Whether the installed GPI's libraries and header can be called safely, whatever hardware there is. */
public final class GpiInstall {
    private static volatile @Nullable GpiInstall checked;

    private final List<String> libraryProblems = new ArrayList<>();
    /** Null if the libraries have problems, since reading the header takes a run of the compiler. */
    private final @Nullable GpiCalls calls;

    private GpiInstall(Libraries libraries) {
        try {
            GpiCalls.functions().forEach(libraries::require);
        } catch (MissingFunctionException missing) {
            libraryProblems.add(String.valueOf(missing.getMessage()));
        }
        Versions.mismatch(libraries.install()).ifPresent(libraryProblems::add);
        calls = libraryProblems.isEmpty() ? new GpiCalls(libraries.install()) : null;
    }

    public static GpiInstall check() {
        GpiInstall known = checked;
        if (known == null) {
            known = new GpiInstall(Loader.libraries());
            if (known.problems().isEmpty()) {
                checked = known;
            }
        }
        return known;
    }

    public boolean hasLibraries() {
        return calls != null;
    }

    public List<String> problems() {
        return calls != null ? calls.headerProblems() : libraryProblems;
    }

    public GpiCalls require(boolean skipsHeaderCheck) {
        if (calls == null) {
            throw new DocaException("GPI cannot be opened. " + String.join(" ", libraryProblems));
        }
        if (!skipsHeaderCheck && !problems().isEmpty()) {
            throw new DocaException("GPI cannot be opened, since a call could crash the JVM. "
                    + String.join(" ", problems()) + " To take that risk, use Gpi.Builder.skipHeaderCheck().");
        }
        return calls;
    }
}
