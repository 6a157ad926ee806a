package io.github.doca4j;

import java.util.AbstractList;
import java.util.Collection;
import java.util.List;

/** An unmodifiable list of devices that prints as a table, for jshell. */
final class PrintableDevices extends AbstractList<DeviceInfo> {
    private final List<DeviceInfo> devices;

    PrintableDevices(Collection<DeviceInfo> devices) {
        this.devices = List.copyOf(devices);
    }

    @Override
    public DeviceInfo get(int index) {
        return devices.get(index);
    }

    @Override
    public int size() {
        return devices.size();
    }

    /** It starts a new line, so that the heading lines up after jshell's arrow. */
    @Override
    public String toString() {
        return isEmpty() ? "no devices" : "\n" + DeviceInfo.table(devices);
    }
}
