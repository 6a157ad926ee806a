package io.github.doca4j.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.DocaError;
import io.github.doca4j.emulator.Emulator;
import io.github.doca4j.emulator.NativeCall;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Replays the emulator's own trace, and lists the ways in which it breaks DOCA's rules of lifetime. */
public final class TraceJudge {
    private final Map<String, Set<String>> needsOfLive = new LinkedHashMap<>();
    private final Set<String> holdingAnApp = new HashSet<>();
    private final Set<String> leavingTheirHeap = new HashSet<>();
    private final List<String> offences = new ArrayList<>();

    public TraceJudge(List<NativeCall> trace) {
        trace.forEach(this::replay);
    }

    /** Passes only if all that was created has been destroyed, once and in order, with nothing used after. */
    public static void assertClean(Emulator emulator) {
        TraceJudge judge = new TraceJudge(emulator.trace());
        assertThat(judge.offences()).isEmpty();
        assertThat(judge.live()).isEmpty();
        assertThat(emulator.violations()).isEmpty();
        assertThat(emulator.liveObjects()).isEmpty();
    }

    public List<String> offences() {
        return offences;
    }

    public Set<String> live() {
        return needsOfLive.keySet();
    }

    private void replay(NativeCall call) {
        String subject = call.subject().orElse("");
        boolean destroys = call.function().matches(".*_(destroy|destroy_list|close|dec_refcount)");
        if (destroys && subject.isEmpty()) {
            offences.add(call + " names no live object");
        }
        switch (call.function()) {
            case "doca_dpa_peek_at_last_error" -> {
                if (call.status() != 0 && !call.injected()) {
                    leavingTheirHeap.add(subject);
                    // A faulted context can only be destroyed.
                    holdingAnApp.remove(subject);
                }
            }
            case "doca_dpa_rpc" -> {
                if (call.status() == DocaError.DRIVER.code()) {
                    leavingTheirHeap.add(subject);
                }
            }
            case "doca_dpa_start" -> {
                if (call.status() == 0) {
                    holdingAnApp.add(subject);
                }
            }
            case "doca_dpa_stop" -> {
                requireUnused(call, subject);
                holdingAnApp.remove(subject);
            }
            default -> {}
        }
        if (destroys) {
            requireUnused(call, subject);
            if (holdingAnApp.contains(subject)) {
                offences.add(call + " comes before the context has let go of its app");
            }
        }
        record(call, subject);
    }

    /** After a fault, or an RPC that the driver gave up on, no single block is freed; the heap goes with its context. */
    private void requireUnused(NativeCall call, String object) {
        needsOfLive.forEach((user, needs) -> {
            if (needs.contains(object) && !(user.startsWith("memory#") && leavingTheirHeap.contains(object))) {
                offences.add(call + " comes before " + user + " is gone");
            }
        });
    }

    private void record(NativeCall call, String subject) {
        // The one call that drops needs. Its line lists those that remain.
        if (call.function().equals("doca_gpi_domain_detach_mmap") && call.status() == 0) {
            needsOfLive.get(subject).clear();
        }
        call.created()
                .ifPresent(created -> needsOfLive.put(
                        created, new HashSet<>(created.startsWith("memory#") ? List.of(subject) : List.of())));
        needsOfLive
                .getOrDefault(call.created().orElse(subject), new HashSet<>())
                .addAll(call.needs());
        call.destroyed().ifPresent(destroyed -> {
            if (needsOfLive.remove(destroyed) == null) {
                offences.add(call + " destroys what the trace did not see alive");
            }
            needsOfLive
                    .entrySet()
                    .removeIf(entry -> entry.getKey().startsWith("memory#")
                            && entry.getValue().contains(destroyed));
        });
    }
}
