package io.github.doca4j;

import static io.github.doca4j.raw.doca_error_h.doca_error_get_descr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.github.doca4j.emulator.Profile;
import io.github.doca4j.raw.doca_error_h;
import io.github.doca4j.testing.Apps;
import io.github.doca4j.testing.DpaTest;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class DeviceTest extends DpaTest {
    @Test
    void aDeviceIsFoundByEachOfItsNames() {
        DeviceInfo info = doca.dpaDevice().info();
        assertThat(doca.devices()).contains(info);
        for (String name : List.of(
                info.ibName(),
                info.pciAddress(),
                info.pciAddress().toUpperCase(Locale.ROOT),
                info.pciAddress().substring(5))) {
            assertThat(doca.device(name).info()).isEqualTo(info);
        }
        assertRefused(DocaException.class, () -> doca.device("mlx5_99"), "'mlx5_99'", info.ibName(), info.pciAddress());
    }

    @ParameterizedTest
    @CsvSource({
        "BLUEFIELD_3, 4, VF, false",
        "BLUEFIELD_3_ARM, 4, SF, true",
        "CONNECTX_7, 4, VF, false",
        "CONNECTX_8, 4, VF, false",
        "CONNECTX_9, 2, VF, false"
    })
    void eachProfileWithADpaRunsTheDefaultBuild(
            Profile profile, int functions, DeviceInfo.FunctionType child, boolean armSide) {
        emulator().profile(profile);
        assertThat(doca.devices())
                .hasSize(functions)
                .last()
                .extracting(DeviceInfo::functionType)
                .isEqualTo(child);
        Dpa dpa = start("basics");
        assertThat(dpa.device().info().isArmSide()).isEqualTo(armSide);
        assertThat(doca.device(dpa.device().info().pciAddress()).info().functionType())
                .isEqualTo(DeviceInfo.FunctionType.PF);
        assertThat(dpa.call("echo", 3)).isEqualTo(3);
    }

    @Test
    void aBlueField2HasNoDpa() {
        emulator().profile(Profile.BLUEFIELD_2);
        assertRefused(DocaException.class, doca::dpaDevice, "BlueField-3", "mlx5_0");
        DocaCallException failure = catchThrowableOfType(
                DocaCallException.class, () -> doca.device("mlx5_0").startDpa(Apps.get("basics")));
        assertThat(failure.function()).isEqualTo("doca_dpa_create");
        assertThat(failure.error()).contains(DocaError.NOT_SUPPORTED);
        assertThat(failure.description()).isEqualTo(doca_error_get_descr(4).getString(0));
        assertThat(failure.advice()).contains("generation", "mode", "bluefield-2 has no DPA");
    }

    @Test
    void aMachineWithoutDevicesListsNone() {
        emulator().profile(Profile.NONE);
        assertThat(doca.devices()).isEmpty();
        assertRefused(DocaException.class, doca::dpaDevice, "no devices at all", "doca_caps");
    }

    @Test
    void limitsComeFromTheDevice() {
        emulator().strict(false).watchdog(Duration.ofSeconds(7));
        Dpa dpa = start("basics");
        assertThat(dpa.limits()).isEqualTo(new DpaLimits(256, Duration.ofSeconds(7), 12, 16, 190));
        assertThat(dpa.device().info().maxKernelRunTime()).contains(Duration.ofSeconds(7));
    }

    @Test
    void driverErrorsAndUnknownCodesAreExplained() {
        emulator().failCall("doca_dpa_set_app", 1, DocaError.DRIVER);
        assertRefused(
                DocaCallException.class,
                () -> start("basics"),
                "doca_dpa_set_app",
                "DOCA_ERROR_DRIVER (21)",
                "dpacc",
                "mode");
        emulator().failCall("doca_dpa_create", 1, 977);
        DocaCallException unknown = catchThrowableOfType(DocaCallException.class, () -> start("basics"));
        assertThat(unknown.code()).isEqualTo(977);
        assertThat(unknown.error()).isEmpty();
        assertThat(unknown).hasMessageContaining("unknown code (977)");
    }

    @ParameterizedTest
    @EnumSource(DocaError.class)
    void errorCodesAreThoseOfTheHeader(DocaError error) throws ReflectiveOperationException {
        assertThat(doca_error_h.class.getMethod("DOCA_ERROR_" + error).invoke(null))
                .isEqualTo(error.code());
    }

    @Test
    void contextsShareNothing() {
        Dpa first = start("basics");
        Dpa second = first.device().startDpa(first.app());
        assertThat(List.of(first.call("count_calls"), first.call("count_calls"), second.call("count_calls")))
                .containsExactly(1L, 2L, 1L);
        assertRefused(
                IllegalArgumentException.class,
                () -> second.call("total", first.allocate(8), 1),
                "DeviceBuffer#",
                "unrelated");
        assertRefused(
                IllegalArgumentException.class,
                () -> second.launch(
                        "idle", Launch.threads(1).after(first.newEvent(SyncEvent.Direction.HOST_TO_DPA), 1)),
                "SyncEvent#",
                "unrelated");
        assertRefused(
                IllegalArgumentException.class,
                () -> second.launch("idle", Launch.threads(1).in(first.newChain())),
                "LaunchChain#",
                "unrelated");
    }
}
