package io.github.doca4j;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.doca4j.internal.app.CType;
import io.github.doca4j.internal.app.Checksum;
import io.github.doca4j.testing.Apps;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManifestTest {
    @Test
    void enumsAndDimensionsAreDescribed() {
        DpaApp app = DpaApp.compiler().structs("all").text("""
                #include <doca_dpa_dev.h>
                enum low { LOWEST = -0x7fffffffffffffff - 1, BELOW = -1, SMALL = 200 };
                typedef enum { HIGHEST = 0xffffffffffffffff } high;
                struct all { enum low low; high high; int16_t grid[2][3][4]; };
                __dpa_rpc__ uint64_t nothing(void) { return 0; }
                """).compile();
        var fields = app.image.struct("all").fields();
        assertThat(fields.get(0).type().enumerators())
                .containsExactly(
                        new CType.Enumerator("LOWEST", Long.MIN_VALUE),
                        new CType.Enumerator("BELOW", -1),
                        new CType.Enumerator("SMALL", 200));
        assertThat(fields.get(1).type().enumerators()).containsExactly(new CType.Enumerator("HIGHEST", -1));
        CType grid = fields.get(2).type();
        assertThat(grid.length()).isEqualTo(24);
        assertThat(grid.nested()).hasToString("int16_t[2][3][4]").returns(2, CType::length);
        assertThat(grid.nested().element()).returns(3, CType::length).returns(24L, CType::size);
        assertThat(grid.nested().element().element()).returns(4, CType::length);
    }

    @Test
    void anAppWithAnyByteChangedIsRefused(@TempDir Path directory) throws IOException {
        byte[] app = Files.readAllBytes(Apps.get("basics").path());
        Path file = directory.resolve("damaged.so");
        int body = app.length - Checksum.BYTES;
        for (int at : IntStream.concat(
                        IntStream.range(0, 200).map(i -> body / 200 * i), IntStream.range(body, app.length))
                .toArray()) {
            app[at] ^= 1;
            Files.write(file, app);
            app[at] ^= 1;
            assertThatThrownBy(() -> DpaApp.loadUnchecked(file), "byte %d", at)
                    .isInstanceOf(DpaAppException.class)
                    .hasMessageContaining("checksum");
        }
        Files.write(file, Arrays.copyOf(app, body));
        assertThatThrownBy(() -> DpaApp.load(file)).hasMessageContaining("checksum");
    }

    @Test
    void anAppFromBeforeChecksumsStillLoads(@TempDir Path directory) throws IOException {
        String app = Files.readString(Apps.get("basics").path(), ISO_8859_1);
        String old = app.substring(0, app.length() - Checksum.BYTES).replace("\nchecksum\t", "\nunknown_\t");
        assertThat(DpaApp.load(Files.writeString(directory.resolve("old.so"), old, ISO_8859_1))
                        .name())
                .isEqualTo("basics");
    }

    interface Right {
        long total(DeviceBuffer values, int count);
    }

    interface Wrong {
        long total(DeviceBuffer values);
    }

    @Test
    void anInterfaceIsCheckedWithoutAContext() {
        DpaApp app = Apps.get("basics");
        app.check(Right.class);
        assertThatThrownBy(() -> app.check(Wrong.class))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll("Wrong.total", "takes 2 arguments");
    }
}
