package io.github.doca4j.emulator;

import java.util.Locale;

/** A machine that the emulator can imitate. Each port has a physical function and one VF or SF. */
public enum Profile {
    /** A BlueField-3 seen from its host. The default. */
    BLUEFIELD_3,
    /** A BlueField-3 seen from its own Arm cores, with an SF on each port. */
    BLUEFIELD_3_ARM,
    /** A BlueField-2, which has no DPA. */
    BLUEFIELD_2,
    /** A ConnectX-7, without event channels. */
    CONNECTX_7,
    /** A ConnectX-8. */
    CONNECTX_8,
    /** A ConnectX-9, with one port. */
    CONNECTX_9,
    /** No device at all. */
    NONE;

    /** {@return its name on the command line and in settings, such as bluefield-3} */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
