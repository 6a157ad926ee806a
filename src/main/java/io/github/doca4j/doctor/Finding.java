package io.github.doca4j.doctor;

/**
 * The result of one of the doctor's checks.
 *
 * @param check what was checked, such as {@code dpacc}; a report has each name once
 * @param status how it went
 * @param detail what was seen, for people to read
 * @param nextStep what to do about it. Every warning and failure has one; otherwise it may be empty
 */
public record Finding(String check, Status status, String detail, String nextStep) {
    /** How a check went. */
    public enum Status {
        /** It is as it should be. */
        OK,
        /** The doctor cannot tell, which does not mean that anything is wrong. */
        UNKNOWN,
        /** Something optional is not there, which costs only its own feature. */
        ABSENT,
        /** Something is wrong, though a DPA may still run. */
        WARNING,
        /** This keeps a DPA from running. */
        FAILED
    }

    static Finding ok(String check, String detail) {
        return new Finding(check, Status.OK, detail, "");
    }

    static Finding unknown(String check, String detail) {
        return new Finding(check, Status.UNKNOWN, detail, "");
    }

    @Override
    public String toString() {
        String text = nextStep.isEmpty() ? detail : detail + "\nNext: " + nextStep;
        String heading = "%-8s %-13s ".formatted(status, check);
        return heading + text.replace("\n", "\n" + " ".repeat(heading.length()));
    }
}
