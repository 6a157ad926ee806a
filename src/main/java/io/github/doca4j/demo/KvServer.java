package io.github.doca4j.demo;

import io.github.doca4j.DeviceBuffer;
import io.github.doca4j.Dpa;
import io.github.doca4j.cluster.Peer;
import io.github.doca4j.dpa.Completion;
import io.github.doca4j.dpa.DeviceMmap;
import io.github.doca4j.dpa.DeviceStruct;
import io.github.doca4j.dpa.DpaThread;
import io.github.doca4j.dpa.Notification;
import io.github.doca4j.rdma.Rdma;
import io.github.doca4j.rdma.RdmaConnection;
import io.github.doca4j.rdma.RdmaPort;

/** The host's side of dpa-src/kv/kv.c. It sets each client up, and has no part in its requests. */
final class KvServer {
    static final int KEYS = 1 << 16;

    /** Room for a request and for all replies that can be on their way. */
    private static final int COMPLETION_SIZE = 8;

    record Session(
            Dpa dpa,
            Rdma rdma,
            Completion completion,
            DeviceBuffer table,
            long keys,
            DeviceBuffer mailbox,
            DeviceMmap memory,
            int connection) {}

    private final RdmaPort port;
    private final int gidIndex;
    private final DeviceBuffer table;

    KvServer(RdmaPort port, int gidIndex) {
        this.port = port;
        this.gidIndex = gidIndex;
        table = port.dpa().upload(new long[KEYS]);
    }

    /** All that it creates depends on one of the two things that the client owns. */
    void serve(Peer client) {
        Dpa dpa = port.dpa();
        DeviceStruct<Session> session = client.own(DeviceStruct.allocate(dpa, "session", Session.class));
        DeviceBuffer mailbox = client.own(dpa.upload(new byte[(int) dpa.app().sizeOf("mailbox")]));
        DpaThread thread = DpaThread.builder(dpa, "serve").argument(session).start();
        Completion completion = thread.newCompletion(COMPLETION_SIZE);
        Rdma rdma = port.rdmaBuilder(completion).gidIndex(gidIndex).start();
        RdmaConnection connection = client.join(rdma.newConnection(), Demos.TIMEOUT);
        DeviceMmap memory = DeviceMmap.register(dpa, mailbox);
        session.write(new Session(dpa, rdma, completion, table, KEYS, mailbox, memory, connection.id()));
        Notification firstRun = thread.newNotification();
        thread.run();
        // The first run posts the receive. The NIC tries an earlier request again until then.
        firstRun.wake();
    }
}
