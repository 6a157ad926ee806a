package io.github.doca4j.dpa;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.github.doca4j.CloseException;
import io.github.doca4j.Device;
import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.DocaError;
import io.github.doca4j.Dpa;
import io.github.doca4j.Resource;
import io.github.doca4j.Scope;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.ValidationResources;
import io.github.doca4j.dpa.Programs.Job;
import io.github.doca4j.emulator.NativeCall;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.DpaTest;
import io.github.doca4j.testing.TraceJudge;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** After a failed destroy, exactly that resource and what it depends on survive, in Java and in DOCA. */
class FailedDestroyTest extends DpaTest {
    private final Map<Resource, List<Resource>> parents = new HashMap<>();
    private final Map<String, Resource> ownerOfNative = new HashMap<>();

    private <T extends Resource> T note(T resource, Resource... dependsOn) {
        parents.put(resource, List.of(dependsOn));
        new TraceJudge(emulator().trace()).live().forEach(object -> ownerOfNative.putIfAbsent(object, resource));
        return resource;
    }

    private void createOneOfEach() {
        note(doca);
        Device device = note(doca.dpaDevice(), doca);
        ValidationResources allowed = note(emulator().newValidationResources(doca, List.of(16), List.of(0)), doca);
        Dpa dpa = note(
                device.dpaBuilder(Apps.get("threads")).validateAgainst(allowed).start(), device, allowed);
        Device child = note(childFunction(), doca);
        Dpa extension = note(dpa.extend(child), dpa, child);
        SyncEvent event = note(dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST), dpa);
        DeviceBuffer buffer = note(dpa.allocate(64), dpa);
        DeviceStruct<Job> job = note(DeviceStruct.upload(dpa, "job", new Job(null, event, null, 0)), dpa);
        DpaThread thread =
                note(DpaThread.builder(extension, "handle").argument(job).start(), extension, job);
        Completion completion = note(thread.newCompletion(2), thread);
        note(thread.newNotification(), thread);
        note(completion.newAsyncOps(2, 0), completion);
        note(DeviceTable.upload(dpa, List.of(completion)), dpa, completion);
        note(DeviceHashTable.create(dpa, 2), dpa);
        DeviceMmap mmap = note(DeviceMmap.register(dpa, buffer), dpa, buffer);
        note(mmap.newBufferArray(0, 2, 8), mmap);
        Scope scope = note(doca.nested(), doca);
        HostMemory memory = note(HostMemory.register(dpa, scope.allocate(64)), dpa, scope);
        note(memory.newBuffer(0, 8), memory);
        job.write(new Job(extension, event, completion, 0));
    }

    private Stream<Resource> withAncestors(Resource resource) {
        return Stream.concat(Stream.of(resource), parents.get(resource).stream().flatMap(this::withAncestors));
    }

    @ParameterizedTest
    @CsvSource({
        "doca_dev_close, 1",
        "doca_dev_close, 2",
        "doca_dpa_resources_destroy, 1",
        "doca_dpa_destroy, 1",
        "doca_dpa_destroy, 2",
        "doca_sync_event_destroy, 1",
        "doca_dpa_mem_free, 1",
        "doca_dpa_mem_free, 2",
        "doca_dpa_mem_free, 3",
        "doca_dpa_thread_destroy, 1",
        "doca_dpa_completion_destroy, 1",
        "doca_dpa_notification_completion_destroy, 1",
        "doca_dpa_async_ops_destroy, 1",
        "doca_dpa_hash_table_destroy, 1",
        "doca_mmap_destroy, 1",
        "doca_mmap_destroy, 2",
        "doca_buf_arr_destroy, 1",
        "doca_buf_dec_refcount, 1"
    })
    void exactlyTheResourceAndWhatItDependsOnSurvive(String destroy, int nth) {
        emulator().startTrace();
        createOneOfEach();
        emulator().failCall(destroy, nth, DocaError.DRIVER);
        CloseException failure = catchThrowableOfType(CloseException.class, doca::close);
        assertThat(failure).hasMessageContaining(destroy);

        Set<String> before = Set.copyOf(new TraceJudge(emulator().trace()).live());
        int callsBefore = emulator().trace().size();
        doca.close();
        // A refused free names no block, so the second close shows which it was: it starts with the same call.
        NativeCall retried = emulator().trace().stream()
                .skip(callsBefore)
                .filter(call -> call.destroyed().isPresent())
                .findFirst()
                .orElseThrow();
        assertThat(retried.function()).isEqualTo(destroy);
        Set<Resource> expected = withAncestors(
                        ownerOfNative.get(retried.destroyed().orElseThrow()))
                .collect(Collectors.toSet());

        assertThat(failure.survivors())
                .containsExactlyInAnyOrderElementsOf(expected.stream()
                        .map(resource -> resource.toString().replaceAll("\\[.*", ""))
                        .toList());
        assertThat(before)
                .containsExactlyInAnyOrderElementsOf(ownerOfNative.keySet().stream()
                        .filter(object -> expected.contains(ownerOfNative.get(object)))
                        .toList());
        TraceJudge.assertClean(emulator());
    }
}
