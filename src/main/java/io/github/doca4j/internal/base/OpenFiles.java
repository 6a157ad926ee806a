package io.github.doca4j.internal.base;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Recognises a process that is out of file descriptors, which DOCA reports with codes that have other causes too. */
public final class OpenFiles {
    public static final String ADVICE =
            "The process has run out of file descriptors. Raise its limit (ulimit -n), or close files, sockets and contexts.";

    /** A step that has failed has given its descriptors back, and none of doca4j's takes as many as this. */
    private static final int MARGIN = 32;

    private OpenFiles() {}

    /** {@return the advice for a failure, unless the process is at its limit, which is then the likelier cause} */
    public static String orElse(String advice) {
        return areExhausted() ? ADVICE : advice;
    }

    public static boolean areExhausted() {
        File descriptors = new File("/proc/self/fd");
        String[] open = descriptors.list();
        try {
            for (String line : Files.readAllLines(Path.of("/proc/self/limits"))) {
                if (open != null && line.matches("Max open files +\\d{1,18} .*")) {
                    return Long.parseLong(line.split(" +", -1)[3]) - open.length < MARGIN;
                }
            }
            return false;
        } catch (IOException e) {
            // Looking takes a descriptor too.
            return descriptors.exists() && open == null;
        }
    }
}
