package io.github.doca4j.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;

/** The main class of the JVM that runs checks. It reads a name on each line, and answers with the outcome. */
final class Worker {
    /** Tells an answer from whatever DOCA prints. */
    static final String MARK = "doca4j-probe-outcome\t";

    private Worker() {}

    public static void main(String[] arguments) throws IOException {
        Place place = new Place(
                arguments[0],
                arguments[1],
                Integer.parseInt(arguments[2]),
                List.of(arguments).subList(3, arguments.length));
        Thread.setDefaultUncaughtExceptionHandler((_, error) -> {
            System.err.println("doca4j: " + error);
            Runtime.getRuntime().halt(1);
        });
        // This thread keeps reading, so that the worker ends with the probe even while a check hangs.
        Executor checks = Executors.newSingleThreadExecutor();
        BufferedReader names = new BufferedReader(new InputStreamReader(System.in, UTF_8));
        for (String name = names.readLine(); name != null; name = names.readLine()) {
            Check check = Check.named(name);
            checks.execute(() -> System.out.println(MARK + check.run(place).encode()));
        }
        Runtime.getRuntime().halt(0);
    }
}
