/** The Java binding of NVIDIA DOCA DPA and DOCA GPI. It needs {@code --enable-native-access=io.github.doca4j}. */
module io.github.doca4j {
    requires transitive org.apache.logging.log4j;
    requires static info.picocli;
    requires static java.compiler;
    requires static jdk.jfr;
    requires static org.jspecify;
    requires static org.junit.jupiter.api;
    requires static org.objectweb.asm;

    exports io.github.doca4j;
    exports io.github.doca4j.cluster;
    exports io.github.doca4j.comch;
    exports io.github.doca4j.doctor;
    exports io.github.doca4j.dpa;
    exports io.github.doca4j.emulator;
    exports io.github.doca4j.gpi;
    exports io.github.doca4j.junit;
    exports io.github.doca4j.packets;
    exports io.github.doca4j.raw;
    exports io.github.doca4j.rdma;
    exports io.github.doca4j.verbs;

    opens io.github.doca4j.cli to
            info.picocli;
}
