package io.github.doca4j.flowperf;

import io.github.doca4j.DocaException;
import io.github.doca4j.DpaApp;
import java.util.function.LongSupplier;

/**
 * Shows that a request really changes which path packets get.
 *
 * @param removal how the value was taken out again
 * @param packetsWithValue how many of the {@link #PACKETS} got it while it was set
 */
record SelfTest(long entry, long packetsWithValue, String removal) {
    static final long VALUE = 65432;
    static final int PACKETS = 1 << 16;
    /** Its entry is the one to be set, so that a packet is sure to reach it however large the table is. */
    private static final int MARKED_PACKET = 4242;

    /** Runs on tables of its own, and throws if it does not pass. */
    static SelfTest run(Ports ports, DpaApp app, Workload workload) {
        boolean isIdentity = workload.hashAlgorithm() == Workload.HashAlgorithm.IDENTITY;
        try (Crew crew = new Crew(ports, app, workload)) {
            Crew.Rpcs rpcs = crew.rpcs();
            Worker worker = crew.workers().getFirst();
            long entry = rpcs.entryOfPacket(MARKED_PACKET, workload.tableSize(), isIdentity);
            LongSupplier packetsAfterRequest = () -> {
                worker.expect(1);
                crew.awaitIdle(_ -> {});
                return rpcs.countPacketsOnPath(worker.argument(), VALUE, PACKETS, workload.tableSize(), isIdentity);
            };

            rpcs.startReplace(worker.argument(), entry, VALUE);
            long whileSet = packetsAfterRequest.getAsLong();
            if (whileSet == 0) {
                throw failure(entry, "set to " + VALUE, whileSet);
            }
            // An identity table cannot disable.
            if (isIdentity) {
                rpcs.startReplace(worker.argument(), entry, 0);
            } else {
                rpcs.startDisable(worker.argument(), entry);
            }
            String removal = isIdentity ? "replaced" : "disabled";
            long afterwards = packetsAfterRequest.getAsLong();
            if (afterwards != 0) {
                throw failure(entry, removal, afterwards);
            }
            return new SelfTest(entry, whileSet, removal);
        }
    }

    private static DocaException failure(long entry, String change, long packets) {
        return new DocaException(
                "The self-test failed: entry %s was %s, and then %s of %s packets got the path %s. The request did not reach the table."
                        .formatted(entry, change, packets, PACKETS, VALUE));
    }
}
