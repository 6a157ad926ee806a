package io.github.doca4j.dpa;

import static io.github.doca4j.testing.DpaTest.SOON;

import io.github.doca4j.DocaException;
import io.github.doca4j.Resource;
import io.github.doca4j.Scope;
import io.github.doca4j.cluster.Job;
import io.github.doca4j.cluster.Peer;
import io.github.doca4j.cluster.PeerListener;
import io.github.doca4j.cluster.PeerSecurity;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Random;

/** The steps of a {@link World} that are about other processes. Closing one end of a pair loses the other. */
record ClusterSteps(World world, Random random) {
    void act(World.Kind kind) {
        switch (kind) {
            case PEERS -> connectAPair();
            case JOB -> {
                Job job = world.add(Job.open(world.pick(Scope.class, random), SOON));
                job.own(world.pick(Resource.class, random));
                job.barrier(SOON);
            }
            default -> {
                // A lost peer's thread closes what is tied to it, while the next steps run.
                world.isRacing = true;
                world.pick(Peer.class, random).own(world.pick(Resource.class, random));
            }
        }
    }

    private void connectAPair() {
        PeerSecurity clear = PeerSecurity.clearOnLoopback();
        InetSocketAddress anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        Scope scope = random.nextBoolean() ? world.doca : world.pick(Scope.class, random);
        PeerListener listener = world.add(PeerListener.start(scope, anyPort, clear, 1, peer -> {
            world.add(peer);
            peer.send(new byte[1]);
        }));
        try {
            world.add(Peer.connect(world.doca, listener.address(), clear, SOON)).receive(SOON);
        } catch (DocaException refused) {
            if (listener.isOpen() && !world.isRacing) {
                throw new AssertionError("An open listener let nobody in", refused);
            }
            throw new World.NotCarriedOut();
        }
    }
}
