package io.github.doca4j.internal.sdk;

import static io.github.doca4j.raw.doca_error_h.doca_error_get_descr;

import io.github.doca4j.DocaCallException;
import io.github.doca4j.DocaError;
import io.github.doca4j.internal.base.OpenFiles;
import io.github.doca4j.internal.load.Loader;
import java.lang.foreign.MemorySegment;

/** The one place that turns a {@code doca_error_t} into an exception. */
public final class Status {
    public static final String DEBUG_TOOLS =
            "On hardware, NVIDIA's dpa-gdbserver, dpa-ps and dpa-statistics show what the DPA is doing.";

    private static final String SEE_THE_LOG =
            "Set the Log4j logger io.github.doca4j.sdk to DEBUG to see DOCA's own account.";

    private Status() {}

    public static void check(String function, int code) {
        if (code != 0) {
            throw failure(function, code);
        }
    }

    /** For capability queries, whose return code is the answer. */
    public static boolean isSupported(String function, int code) {
        if (code != DocaError.NOT_SUPPORTED.code()) {
            check(function, code);
        }
        return code == 0;
    }

    public static DocaCallException failure(String function, int code) {
        return failure(function, code, advice(function, code));
    }

    public static DocaCallException failure(String function, int code, String usualAdvice) {
        String advice = mayMeanNoDescriptor(code) ? OpenFiles.orElse(usualAdvice) : usualAdvice;
        String reasons = HostLog.recentErrors(function);
        String logged = (advice.equals(SEE_THE_LOG) ? "" : advice + " ") + "DOCA logged: " + reasons;
        return new DocaCallException(function, code, description(code), reasons.isEmpty() ? advice : logged);
    }

    private static boolean mayMeanNoDescriptor(int code) {
        return switch (DocaError.of(code).orElse(DocaError.UNKNOWN)) {
            case DRIVER, OPERATING_SYSTEM, INITIALIZATION, IO_FAILED, NO_MEMORY -> true;
            default -> false;
        };
    }

    public static DocaCallException failedStart(int code, String device) {
        String function = "doca_dpa_start";
        // The emulator logs the very cause, and has no card to give advice about.
        if (Loader.libraries().isEmulator()) {
            return failure(function, code, "The context could not start on " + device + ".");
        }
        return failure(
                function,
                code,
                "The context could not start on " + device
                        + ". From an x86 host, a function has no execution units until dpaeumgmt on the DPU gives it a partition, or the card is in NIC mode. A chip runs about 28 contexts at once. "
                        + advice(function, code));
    }

    public static String description(int code) {
        MemorySegment text = doca_error_get_descr(code);
        return text.address() == 0 ? "no description" : text.getString(0);
    }

    private static String advice(String function, int code) {
        DocaError error = DocaError.of(code).orElse(DocaError.UNKNOWN);
        if (function.equals("doca_dpa_mem_alloc") && (error == DocaError.DRIVER || error == DocaError.NO_MEMORY)) {
            return "The DPA heap is probably full: close buffers, or ask for less.";
        }
        if (function.equals("doca_dpa_thread_start")
                && (error == DocaError.DRIVER || error == DocaError.INVALID_VALUE)) {
            return "If the thread has an affinity, check that its EU or EU group is available to this device (dpaeumgmt lists them; ids need not start at 0) and within any validation resources.";
        }
        if (function.matches(".*(_connect|_create_from_export)")) {
            return "The descriptor may be corrupt, of another kind, or stale because its owner has closed it or ended. Have the peer export a new one.";
        }
        return switch (error) {
            case NOT_SUPPORTED ->
                "Check the device generation (a DPA needs BlueField-3 or ConnectX-7 or later), the card's mode, and that a context starts on a PF.";
            case DRIVER ->
                "Check that DOCA, dpacc and FlexIO are of one release, that the app was built with them for this device (DPA_MCPU), and that the card's mode lets this side use the DPA.";
            case NO_MEMORY, FULL, TOO_BIG -> "Ask for less, or close resources that are no longer needed.";
            case IN_USE ->
                "Something made outside doca4j's scopes, such as through the raw bindings, may still use the object.";
            case NOT_PERMITTED, OPERATING_SYSTEM ->
                "Check access to /dev/infiniband and the limits on locked memory and open files (ulimit -l, ulimit -n).";
            case NOT_FOUND, NOT_CONNECTED, INITIALIZATION ->
                "Check that the device is present and its driver is loaded: doca_caps --list-devs.";
            case INVALID_VALUE -> "A size or count may be beyond this device's limits.";
            default -> SEE_THE_LOG;
        };
    }
}
