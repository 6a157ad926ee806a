import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.SyncEvent;
import io.github.doca4j.dpa.DeviceStruct;
import io.github.doca4j.dpa.StructArray;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import p.Shapes;
import p.Shapes.*;

/** GeneratedTypesIT compiles this against the Java for shapes.c and headers.c, and runs each method as a test. */
public interface ShapesCaller {
    Duration SOON = Duration.ofSeconds(10);

    static void aUnionIsWrittenAndReadThroughAnyMember(Dpa dpa) {
        Value value = Value.zero().withWide(7L << 32 | 5);
        assertThat(dpa.bind(Shapes.class).highOf(value)).isEqualTo(7);
        assertThat(value.bytes()).containsExactly(5, 0, 0, 0, 7, 0, 0, 0);
        assertThat(value.state()).isEqualTo(State.STATE_CLOSED);
        assertThat(value.withLow(1).pointer()).isEqualTo(7L << 32 | 1);
        assertThat(value.segment().get(JAVA_LONG, 0)).isEqualTo(value.wide());
        assertThat(DeviceStruct.upload(dpa, "union value", value).read())
                .isEqualTo(Value.zero().withHigh(7).withState(State.STATE_CLOSED))
                .isNotEqualTo(value.withLow(6));
    }

    static void aUnionKeepsItsOwnBytes(Dpa dpa) {
        long[] words = {9};
        Value value = new Value(MemorySegment.ofArray(words));
        words[0] = 1;
        assertThat(value.wide()).isEqualTo(9);
        assertThat(value.segment().isReadOnly()).isTrue();
        assertThatThrownBy(() -> new Value(MemorySegment.ofArray(new int[1]))).hasMessageContaining("has 8 bytes");
        assertThatThrownBy(() -> value.withBytes(new byte[3])).hasMessageContaining("8 elements");
    }

    static void anUnnamedUnionLeavesItsStructsResourcesTyped(Dpa dpa) {
        SyncEvent done = dpa.newEvent(SyncEvent.Direction.DPA_TO_HOST);
        Job job = Job.zero().withDone(done).withHalves(new short[] {3, 1});
        assertThat(job.count()).isEqualTo(65_539);
        dpa.bind(Shapes.class).finish(job);
        assertThat(done.get()).isEqualTo(65_539);
    }

    static void aValueThatDoesNotFitItsBitsIsRefused(Dpa dpa) {
        Shapes shapes = dpa.bind(Shapes.class);
        Flow flow = Flow.zero_().withKind(15).withLevel(4095).withDelta(-4).withIsMarked(true);
        assertThat(shapes.weigh(flow)).isEqualTo(1_540_947);
        for (Flow wrong : List.of(flow.withKind(16), flow.withKind(-1))) {
            assertThatThrownBy(() -> shapes.weigh(wrong)).hasMessageContainingAll("field kind", "0 to 15");
        }
        assertThatThrownBy(() -> shapes.weigh(flow.withDelta(4))).hasMessageContainingAll("field delta", "-4 to 3");
        assertThatThrownBy(() -> shapes.weigh(flow.withNarrow(State.STATE_CLOSED)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("field narrow", "0 to 3");
    }

    static void aTableWithUnusedSlotsIsReadAndWrittenWhole(Dpa dpa) {
        DeviceBuffer table = dpa.upload(new long[(int) (Shapes.SLOTS * Flow.BYTES / Long.BYTES)]);
        StructArray<Flow> flows = StructArray.of(table, "flow", Flow.class);
        dpa.call("open_flow", table, 2);
        Flow unused = Flow.zero_();
        List<Flow> read = flows.toList();
        assertThat(read)
                .containsExactly(
                        unused, unused, unused.withState(State.STATE_OPEN).withHits(-1), unused);
        assertThat(unused.state()).isNull();
        flows.write(0, read.reversed());
        assertThat(flows.toList()).isEqualTo(read.reversed());
    }

    static void valuesAreComparedAndPrintedByTheirContents(Dpa dpa) {
        Flow flow = Flow.zero_().withMac(new byte[][] {{1, 2, 3}, {4, 5, -1}}).withPort((short) 50_000);
        Flow same = flow.withMac(new byte[][] {{1, 2, 3}, {4, 5, -1}})
                .withPadded(new Padded(MemorySegment.ofArray(new byte[] {0, 0, 0, 0, 0, 9, 9, 9})));
        assertThat(flow).isEqualTo(same).hasSameHashCodeAs(same).isNotEqualTo(flow.withMac(new byte[2][3]));
        assertThat(flow.withDelta(-1).withHits(-1))
                .hasToString("Flow[mac=[[1, 2, 3], [4, 5, 255]], port=50000, kind=0, level=0, delta=-1, isMarked=false,"
                        + " narrow=null, state=null, hits=18446744073709551615,"
                        + " padded=Padded[bytes=[0, 0, 0, 0, 0], word=0], zero=0]");
        assertThat(Value.zero().withLow(-2).toString()).contains("low=4294967294", "state=4294967294");
    }

    static void whatJavaHasNoTypeForIsBytes(Dpa dpa) {
        Shapes.Object ratios = Shapes.Object.zero().withRatios(new byte[][] {{1, 2, 3, 4}, {5, 6, 7, 8}});
        assertThat(DeviceStruct.upload(dpa, "object", ratios).read()).isEqualTo(ratios);
        Shapes.String string = Shapes.String.zero().withRatio(new byte[] {1, 2, 3, 4});
        assertThat(DeviceStruct.upload(dpa, "string", string).read().ratio()).containsExactly(1, 2, 3, 4);
    }

    static void aStructOfManyFieldsHasTheSameMethods(Dpa dpa) {
        Counters counters = Counters.zero().withOut333(9);
        assertThat(counters.segment().getAtIndex(JAVA_LONG, 127)).isEqualTo(9);
        assertThat(DeviceStruct.upload(dpa, "counters", counters).read().out333())
                .isEqualTo(9);
    }

    static void aStreamCarriesUnionsAndHandlesAsData(Dpa dpa) {
        Value reply =
                Shapes.echoJob(dpa).start().call(JobData.zero().withDone(3).withCount(4), SOON);
        assertThat(reply.wide()).isEqualTo(4L << 32 | 3);
    }

    static void headersGoThroughAStream(Dpa dpa) {
        Ipv4 ip = Ipv4.zero().withVersion(4).withIhl(5).withProtocol((byte) 6);
        Tcp tcp = Tcp.zero().withDataOffset(5).withSyn(1);
        Headers headers = Headers.zero().withIp(ip).withTcp(tcp);
        Summary summary = Shapes.summarise(dpa).start().call(headers, SOON);
        assertThat(summary.opensConnection()).isEqualTo(1);
        assertThat(tcp.withAck(1).flags()).isEqualTo((byte) 0x12);

        DeviceBuffer wire = dpa.allocate(Headers.BYTES);
        StructArray.of(wire, "headers", Headers.class).set(0, headers);
        byte[] bytes = wire.toByteArray();
        assertThat(new byte[] {bytes[0], bytes[9], bytes[32], bytes[33]}).containsExactly(0x45, 6, 0x50, 0x02);
    }

    interface Extended extends Shapes {}

    /** The app's sources have another SLOTS, and kind and level have changed places. */
    static void refusesADriftedApp(Dpa dpa) {
        DpaApp app = dpa.app();
        assertThatThrownBy(() -> dpa.bind(Shapes.class))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("p.Shapes", "the constant SLOTS was 4, and is 5 in the app", "Generate");
        assertThatThrownBy(() -> app.check(Extended.class)).hasMessageContaining("SLOTS");
        assertThatThrownBy(() -> Shapes.echoJob(dpa)).hasMessageContaining("SLOTS");
        assertThatThrownBy(() -> DeviceStruct.allocate(dpa, "flow", Flow.class))
                .hasMessageContaining("field kind of struct flow was at bit 64, and is at bit 76 in the app");
        assertThatThrownBy(() -> dpa.call("weigh", Flow.zero_())).hasMessageContaining("field kind");
        assertThat(dpa.call("high_of", Value.zero().withHigh(2))).isEqualTo(2);
    }
}
