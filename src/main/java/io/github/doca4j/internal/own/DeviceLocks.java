package io.github.doca4j.internal.own;

import java.util.Collection;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The locks of the devices that a node's native object is registered with. Unrelated contexts share devices, and DOCA
 * does not say that they may create and destroy objects on one at the same time.
 */
final class DeviceLocks {
    static final DeviceLocks NONE = new DeviceLocks(new TreeMap<>());

    private static final Map<String, Lock> BY_DEVICE = new ConcurrentHashMap<>();

    /** By the name of the device, which is the order in which they are taken. */
    private final SortedMap<String, Lock> locks;

    private DeviceLocks(SortedMap<String, Lock> locks) {
        this.locks = locks;
    }

    static DeviceLocks of(String device) {
        return new DeviceLocks(
                new TreeMap<>(Map.of(device, BY_DEVICE.computeIfAbsent(device, _ -> new ReentrantLock(true)))));
    }

    DeviceLocks and(DeviceLocks other) {
        if (locks.isEmpty() || locks.keySet().containsAll(other.locks.keySet())) {
            return locks.isEmpty() ? other : this;
        }
        SortedMap<String, Lock> both = new TreeMap<>(locks);
        both.putAll(other.locks);
        return new DeviceLocks(both);
    }

    Collection<Lock> inOrder() {
        return locks.values();
    }

    @Override
    public String toString() {
        return String.join(" or ", locks.keySet());
    }
}
