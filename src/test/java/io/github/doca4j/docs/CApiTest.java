package io.github.doca4j.docs;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.doca4j.raw.doca_dpa_h;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Keeps docs/c-api.md in step with the generated bindings and with the public API. */
class CApiTest {
    private static final Pattern ROW = Pattern.compile("(?m)^\\| `(doca_\\w+)` \\|(.*)\\|$");
    /** A type, or a type and one of its methods. */
    private static final Pattern JAVA_NAME = Pattern.compile("`([A-Z][\\w.]*)`");

    private final String page = Manual.read(Path.of("docs/c-api.md"));

    @Test
    void everyFunctionHasExactlyOneRowAndNoRowIsStale() {
        // jextract gives each function a handle method, but each variadic one a public class.
        List<String> functions = Stream.concat(
                        Arrays.stream(doca_dpa_h.class.getDeclaredMethods())
                                .map(Method::getName)
                                .filter(name -> name.endsWith("$handle"))
                                .map(name -> name.replace("$handle", "")),
                        Arrays.stream(doca_dpa_h.class.getDeclaredClasses())
                                .filter(type -> Modifier.isPublic(type.getModifiers()))
                                .map(Class::getSimpleName))
                .toList();

        assertThat(functions).contains("doca_dpa_create", "doca_dpa_rpc");
        assertThat(ROW.matcher(page).results().map(row -> row.group(1))).containsExactlyInAnyOrderElementsOf(functions);
    }

    @Test
    void everyRowNamesJavaAndAllThatItNamesIsPublic() {
        assertThat(ROW.matcher(page).results())
                .isNotEmpty()
                .allSatisfy(row -> assertThat(
                                JAVA_NAME.matcher(row.group(2)).results().map(name -> name.group(1)))
                        .as(row.group(1))
                        .isNotEmpty()
                        .allMatch(CApiTest::exists));
    }

    private static boolean exists(String name) {
        int dot = name.lastIndexOf('.');
        String member = name.substring(dot + 1);
        if (Character.isUpperCase(member.charAt(0))) {
            return publicTypes(name).findAny().isPresent();
        }
        return publicTypes(name.substring(0, dot))
                .flatMap(type -> Arrays.stream(type.getMethods()))
                .anyMatch(method -> method.getName().equals(member));
    }

    private static Stream<Class<?>> publicTypes(String name) {
        return Stream.of("io.github.doca4j.", "io.github.doca4j.dpa.")
                .<Class<?>>map(prefix -> Class.forName(CApiTest.class.getModule(), prefix + name.replace('.', '$')))
                .filter(type -> type != null && Modifier.isPublic(type.getModifiers()));
    }
}
