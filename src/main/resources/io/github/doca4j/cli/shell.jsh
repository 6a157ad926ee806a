// jshell runs this at its start and after /reset. It imports each exported package but the raw bindings and JUnit's.
import io.github.doca4j.*;
import io.github.doca4j.cluster.*;
import io.github.doca4j.comch.*;
import io.github.doca4j.doctor.*;
import io.github.doca4j.dpa.*;
import io.github.doca4j.emulator.*;
import io.github.doca4j.gpi.*;
import io.github.doca4j.packets.*;
import io.github.doca4j.rdma.*;
import io.github.doca4j.verbs.*;
import java.lang.foreign.*;
import java.time.Duration;

Doca doca = Doca.open();

Device device() {
    String chosen = System.getenv("DOCA4J_SHELL_DEVICE");
    return chosen == null ? doca.dpaDevice() : doca.device(chosen);
}

void devices() {
    System.out.println(DeviceInfo.table(doca.devices()));
}

void tree() {
    System.out.print(doca.tree());
}

void show(DeviceBuffer buffer) {
    System.out.print(buffer.hexDump());
}

<R extends Record> void show(DeviceBuffer buffer, String struct, Class<R> record) {
    StructArray<R> array = StructArray.of(buffer, struct, record);
    int shown = Math.min(array.length(), 32);
    for (int i = 0; i < shown; i++) {
        System.out.println("[" + i + "] " + array.get(i));
    }
    if (shown < array.length()) {
        System.out.println("and " + (array.length() - shown) + " more");
    }
}
