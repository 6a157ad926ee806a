package io.github.doca4j.internal.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The directory stands for /sys/class. */
class LinuxInterfaceTest {
    @TempDir
    Path classes;

    private void write(String file, String text) throws IOException {
        Files.createDirectories(classes.resolve(file).getParent());
        Files.writeString(classes.resolve(file), text + "\n");
    }

    @Test
    void readsWhatLinuxTells() throws IOException {
        write("net/p0/mtu", "9000");
        write("net/p0/upper_bond0", "");
        write("infiniband/mlx5_0/ports/1/link_layer", "Ethernet");
        write("infiniband/mlx5_1/ports/1/link_layer", "InfiniBand");
        LinuxInterface port = new LinuxInterface(classes, "p0", "mlx5_0");
        assertThat(port.mtu()).isEqualTo(9000);
        assertThat(port.upperInterface()).contains("bond0");
        assertThat(port.isInfiniBand()).isFalse();
        assertThat(new LinuxInterface(classes, "ib0", "mlx5_1").isInfiniBand()).isTrue();
    }

    @Test
    void anInterfaceThatLinuxDoesNotShowHasTheLargestMtu() {
        LinuxInterface port = new LinuxInterface(classes, "", "mlx5_0");
        assertThat(port.mtu()).isEqualTo(9978);
        assertThat(port.upperInterface()).isEmpty();
        assertThat(port.isInfiniBand()).isFalse();
    }
}
