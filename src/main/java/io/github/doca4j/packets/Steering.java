package io.github.doca4j.packets;

import static java.util.Objects.requireNonNull;

import io.github.doca4j.DpaAppException;
import io.github.doca4j.Resource;
import io.github.doca4j.internal.own.Internals;
import io.github.doca4j.internal.own.Node;
import io.github.doca4j.internal.own.Setup;
import java.lang.foreign.Arena;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A rule that takes some of a port's traffic from Linux, and gives it to receive queues. RSS spreads it over them, and keeps
 * each flow on one. Closing the rule, or one of its queues, gives the traffic back. A port can have several rules.
 */
public final class Steering extends Resource {
    private final Traffic traffic;
    private final List<ReceiveQueue> queues;

    private Steering(Node node, Traffic traffic, List<ReceiveQueue> queues) {
        super(node, 0);
        this.traffic = traffic;
        this.queues = queues;
    }

    /**
     * Starts to steer. A frame that finds no posted buffer is dropped, so have a kernel post them first.
     *
     * @param queues queues of one context
     * @throws IllegalStateException if another rule takes the same traffic, or if this would cut the host off: see
     *     {@link Traffic#evenIfLinuxUsesThePort}
     * @throws DpaAppException if the app has to be rebuilt for this
     */
    @SuppressWarnings("ReachabilityFenceUsage") // The step exists to hold the memory.
    public static Steering start(Traffic traffic, List<ReceiveQueue> queues) {
        requireNonNull(traffic, "traffic");
        List<ReceiveQueue> targets = List.copyOf(queues);
        if (targets.isEmpty() || Set.copyOf(targets).size() < targets.size()) {
            throw new IllegalArgumentException("Steering needs one or more queues, each once, not " + targets + ".");
        }
        List<Node> needs = new ArrayList<>();
        short[] queueIds = new short[targets.size()];
        for (ReceiveQueue queue : targets) {
            queueIds[needs.size()] = queue.id();
            needs.add(Internals.node(queue));
        }
        needs.forEach(Node::requireUsable);
        EthernetPort port = targets.getFirst().port();
        FlowShim shim = new FlowShim(targets.getFirst().completion().dpa());
        requireHarmless(traffic, port);

        FlowPort flow = port.flowPort();
        needs.add(flow.node());
        return Setup.create("Steering", needs, setup -> {
            reserve(setup, traffic, port);
            // Flow may keep the address of an entry's queue ids.
            Arena memory = Arena.ofAuto();
            setup.onCloseRun(() -> Reference.reachabilityFence(memory));
            for (Traffic.Match match : traffic.matches(targets.size() > 1)) {
                flow.add(setup, shim.describe(match, queueIds, memory));
            }
            return new Steering(setup.node(), traffic, targets);
        });
    }

    private static void requireHarmless(Traffic traffic, EthernetPort port) {
        if (traffic.needsUnusedPort(port)) {
            HostUse.of(port.domain.device()).ifPresent(sign -> {
                throw new IllegalStateException(("Taking %s from %s would cut off this host there, a remote login"
                                + " included: its interface %s %s. Take less, such as Traffic.udpPort(…), or insist with"
                                + " Traffic's evenIfLinuxUsesThePort().")
                        .formatted(traffic, port.info().ibName(), port.info().interfaceName(), sign));
            });
        }
    }

    private static void reserve(Setup setup, Traffic traffic, EthernetPort port) {
        port.rules.forEach((rule, taken) -> {
            if (taken.takesTheSameAs(traffic)) {
                throw new IllegalStateException(rule + " takes " + traffic + " from " + port
                        + " already. Give one rule all the queues, or start this one when that is closed.");
            }
        });
        port.rules.put(setup.node(), traffic);
        setup.onCloseRun(() -> port.rules.remove(setup.node()));
    }

    /** {@return what it takes} */
    public Traffic traffic() {
        return traffic;
    }

    /** {@return the queues that get it} */
    public List<ReceiveQueue> queues() {
        return queues;
    }

    @Override
    protected String details() {
        return traffic + " to " + queues.size() + (queues.size() == 1 ? " queue" : " queues");
    }
}
