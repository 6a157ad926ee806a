package io.github.doca4j.internal.load;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A DOCA release such as 3.0.0058. */
public record Version(int major, int minor, String text) {
    private static final Pattern FORMAT = Pattern.compile("(\\d{1,4})\\.(\\d{1,4})(\\..*)?");

    public static Optional<Version> parse(String text) {
        Matcher matcher = FORMAT.matcher(text);
        return matcher.matches()
                ? Optional.of(new Version(Integer.parseInt(matcher.group(1)), Integer.parseInt(matcher.group(2)), text))
                : Optional.empty();
    }

    public boolean isSameRelease(Version other) {
        return major == other.major && minor == other.minor;
    }

    @Override
    public String toString() {
        return text;
    }
}
