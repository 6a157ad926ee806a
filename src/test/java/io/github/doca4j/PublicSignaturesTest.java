package io.github.doca4j;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.github.doca4j.internal.own.Internals;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a user sees of the exported packages names only types that the user can reach. */
class PublicSignaturesTest {
    private static final Pattern EXPORT = Pattern.compile("exports ([\\w.]+);");

    /** The group is the package of one of doca4j's types. */
    private static final Pattern TYPE = Pattern.compile("(io\\.github\\.doca4j[a-z0-9.]*)\\.\\w+(?![\\w.])");

    private static Set<String> exportedPackages() throws Exception {
        return EXPORT.matcher(Files.readString(Path.of("src/main/java/module-info.java")))
                .results()
                .map(export -> export.group(1))
                .collect(Collectors.toSet());
    }

    private static List<Class<?>> visibleClassesOf(String name) throws Exception {
        Path classes = Path.of(
                Doca.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        List<Class<?>> visible = new ArrayList<>();
        try (var files = Files.newDirectoryStream(classes.resolve(name.replace('.', '/')), "*.class")) {
            for (Path file : files) {
                String simpleName = file.getFileName().toString().replace(".class", "");
                Class<?> type = Class.forName(name + "." + simpleName, false, Doca.class.getClassLoader());
                if (isVisible(type)) {
                    visible.add(type);
                }
            }
        }
        return visible;
    }

    private static boolean isVisible(Class<?> type) {
        return type == null || (isVisible(type.getModifiers()) && isVisible(type.getEnclosingClass()));
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }

    /** A user also sees all that a class inherits, whether or not the superclass is public. */
    private static Stream<String> signaturesOf(Class<?> type) {
        if (type == null) {
            return Stream.empty();
        }
        Stream<String> supertypes = Stream.concat(
                        Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
                .map(Type::getTypeName)
                .map(parent -> type.toGenericString() + " extends " + parent);
        Stream<String> calls = Stream.<Executable>concat(
                        Stream.of(type.getDeclaredConstructors()), Stream.of(type.getDeclaredMethods()))
                .filter(call -> isVisible(call.getModifiers()))
                .map(call -> call.toGenericString().replace("." + call.getName() + "(", " " + call.getName() + "("));
        Stream<String> fields = Stream.of(type.getDeclaredFields())
                .filter(field -> isVisible(field.getModifiers()))
                .map(PublicSignaturesTest::describe);
        return Stream.of(supertypes, calls, fields, signaturesOf(type.getSuperclass()))
                .flatMap(signatures -> signatures);
    }

    private static String describe(Field field) {
        return field.getGenericType().getTypeName() + " "
                + field.getDeclaringClass().getName() + " " + field.getName();
    }

    private static List<String> leaksOf(Class<?> type, Set<String> exported) {
        return signaturesOf(type)
                .filter(signature ->
                        TYPE.matcher(signature).results().anyMatch(named -> !exported.contains(named.group(1))))
                .toList();
    }

    @Test
    void noExportedSignatureNamesATypeThatIsNotExported() throws Exception {
        Set<String> exported = exportedPackages();
        List<Class<?>> visible = new ArrayList<>();
        for (String name : exported) {
            visible.addAll(visibleClassesOf(name));
        }
        assertThat(visible).contains(Resource.class, Descriptor.class, Dpa.Builder.class);
        assertThat(leaksOf(Internals.class, exported))
                .as("the leaks of an internal class")
                .isNotEmpty();
        assertThat(visible).flatMap(type -> leaksOf(type, exported)).isEmpty();
    }

    @Test
    void aProgramCannotMakeAResourceOfItsOwn() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new Resource("a node", 0) {})
                .withMessageContaining("Implement AutoCloseable");
    }
}
