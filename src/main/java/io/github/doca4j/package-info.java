/**
 * Runs C kernels on the data-path accelerator (DPA) of an NVIDIA BlueField or ConnectX, or on an emulator where no DOCA
 * SDK is installed.
 *
 * {@snippet :
 * try (Doca doca = Doca.open()) {
 *     Dpa dpa = doca.dpaDevice().startDpa(DpaApp.compile(Path.of("squares.c")));
 *     DeviceBuffer values = dpa.upload(new long[] {1, 2, 3});
 *     dpa.launch("square", Launch.threads(3), values).await(Duration.ofSeconds(1));
 *     System.out.println(dpa.call("total", values, 3));
 * }
 * }
 *
 * <p>It needs Linux, JDK 22 or later, and {@code --enable-native-access=ALL-UNNAMED} (on the module path,
 * {@code =io.github.doca4j}). Start at {@link io.github.doca4j.Doca}.
 */
@NullMarked
package io.github.doca4j;

import org.jspecify.annotations.NullMarked;
