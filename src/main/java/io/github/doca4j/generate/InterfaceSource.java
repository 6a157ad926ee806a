package io.github.doca4j.generate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.github.doca4j.Dpa;
import io.github.doca4j.DpaApp;
import io.github.doca4j.Launch;
import io.github.doca4j.Launched;
import io.github.doca4j.dpa.RequestStream;
import io.github.doca4j.generate.JavaTypes.Contents;
import io.github.doca4j.internal.app.AppImage;
import io.github.doca4j.internal.app.CFunction;
import io.github.doca4j.internal.app.CType;
import io.github.doca4j.internal.app.Manifest;
import io.github.doca4j.internal.call.AppFunctions;
import io.github.doca4j.internal.call.Origin;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Consumer;
import javax.lang.model.SourceVersion;
import org.jspecify.annotations.Nullable;

/** The text of the interface for one app. It depends on the signatures alone, and not on paths, dates or their order. */
public final class InterfaceSource {
    private final Manifest manifest;
    private final JavaTypes types;
    private final Consumer<String> warnings;
    private final List<String> members = new ArrayList<>();
    private final List<String> methodNames = new ArrayList<>(List.of("app"));
    private final ManifestExcerpt excerpt = new ManifestExcerpt();

    private InterfaceSource(Manifest manifest, JavaTypes types, Consumer<String> warnings) {
        this.manifest = manifest;
        this.types = types;
        this.warnings = warnings;
    }

    public static boolean isUsableName(String fullName) {
        return SourceVersion.isName(fullName)
                && Character.isUpperCase(simpleName(fullName).charAt(0))
                && !JavaTypes.isImportable(simpleName(fullName));
    }

    private static String simpleName(String fullName) {
        return fullName.substring(fullName.lastIndexOf('.') + 1);
    }

    /** {@return the text} The chosen types are names, by {@code function.parameter} or {@code struct.field}. */
    public static String write(
            Manifest manifest,
            String fullName,
            List<String> constants,
            Map<String, String> chosenTypes,
            Consumer<String> warnings) {
        ChosenTypes chosen = new ChosenTypes(chosenTypes);
        String text = new InterfaceSource(manifest, new JavaTypes(simpleName(fullName), chosen), warnings)
                .text(fullName, constants);
        chosen.requireAllUsed();
        return text;
    }

    private String text(String fullName, List<String> constants) {
        String name = simpleName(fullName);
        String app = manifest.property("app");
        addConstants(name, new TreeSet<>(constants));
        members.add("""
                /** Loads the app that {@code doca4j build} has put beside this interface. */
                static %s app() {
                    return DpaApp.load(%s.class, "%s");
                }""".formatted(types.use(DpaApp.class), name, app));
        for (CFunction function : manifest.functions().values()) {
            if (!AppImage.isBuiltIn(function.name())) {
                addFunction(function);
            }
        }
        addHandlers(name);
        manifest.structs().forEach((struct, definitions) -> {
            if (!AppImage.isBuiltIn(struct)) {
                for (CType type : definitions) {
                    var _ = types.aggregate(type, Names.typeName(struct), Contents.RESOURCES_TOO);
                    excerpt.addStruct(struct, type);
                }
            }
        });
        members.addAll(types.declarations());
        types.addRecordsTo(excerpt);
        members.add(
                "/** The C declarations that this was generated from. doca4j refuses an app in which they differ. */\n"
                        + "java.lang.String " + Origin.FIELD + " = " + excerpt.expression() + ";");
        return (name.equals(fullName) ? "" : "package " + fullName.substring(0, fullName.lastIndexOf('.')) + ";\n")
                + types.imports().stream().map(type -> "import " + type + ";\n").collect(joining("", "\n", "\n"))
                + "/** The functions of the app {@code " + app + "}, for {@code Dpa.bind}. */\n"
                + "public interface " + name + " {\n"
                + indented(members)
                + "\n}\n";
    }

    /** {@return the members of a type, as its body} */
    static String indented(List<String> members) {
        return String.join("\n\n", members).replaceAll("(?m)^(?=.)", "    ");
    }

    /** A value passes its bits at its own width, as an argument does. */
    private void addConstants(String interfaceName, Collection<String> constants) {
        Names names = new Names(constants, List.of("DpaApp", "RequestStream", "Structs", Origin.FIELD, interfaceName));
        constants.forEach(cName -> {
            List<Manifest.Constant> definitions = manifest.constants().get(cName);
            if (definitions == null) {
                throw new IllegalArgumentException("--constant takes names, and '" + cName + "' is none.");
            }
            Manifest.Constant constant = definitions.getFirst();
            if (definitions.stream().anyMatch(other -> other.value() != constant.value())) {
                throw new IllegalArgumentException(
                        "The sources give " + cName + " different values. Define it once, in a header.");
            }
            excerpt.addConstant(cName, constant);
            String name = names.claim(cName, cName);
            members.add(
                    constant.size() > Integer.BYTES
                            ? "long " + name + " = " + constant.value() + "L;"
                            : "int " + name + " = " + (int) constant.value() + ";");
        });
    }

    private void addFunction(CFunction function) {
        String name;
        try {
            AppFunctions.requireCallable(function);
            name = Names.method(function.name(), manifest.functions().keySet())
                    .orElseThrow(() -> new IllegalArgumentException("Java has no name for it; rename it"));
        } catch (IllegalArgumentException reason) {
            omit(function.name(), reason.getMessage());
            return;
        }
        methodNames.add(name);
        excerpt.addFunction(function);
        String comment = "/** {@code " + function + "} */\n";
        if (function.isRpc()) {
            members.add(comment + "long " + name + parameters(function, List.of()));
            members.add("/** The same, with a timeout. */\nlong " + name
                    + parameters(function, List.of(types.use(Duration.class) + " timeout")));
        } else {
            members.add(comment + types.use(Launched.class) + " " + name
                    + parameters(function, List.of(types.use(Launch.class) + " launch")));
        }
    }

    private void addHandlers(String interfaceName) {
        methodNames.addAll(Names.OBJECT_METHODS);
        Names names = new Names(manifest.streamHandlers().keySet(), methodNames);
        manifest.streamHandlers().forEach((handler, description) -> {
            CType request = requireNonNull(description.field("request")).type();
            CType reply = requireNonNull(description.field("reply")).type();
            if (!request.isAggregate() || !reply.isAggregate()) {
                omit(handler, "its request and its reply must each be a struct or a union");
                return;
            }
            var _ = types.use(RequestStream.class);
            members.add("""
                    /** Gives the builder of a stream to the handler {@code %1$s}. */
                    static RequestStream.Builder<%2$s, %3$s> %4$s(%5$s dpa) {
                        dpa.app().check(%6$s.class);
                        return RequestStream.builder(dpa, "%1$s", %2$s.class, %3$s.class);
                    }""".formatted(
                            handler,
                            types.of(request, Names.typeName(handler), "request", Contents.ONLY_DATA),
                            types.of(reply, Names.typeName(handler), "reply", Contents.ONLY_DATA),
                            names.claim(handler, Names.camelCase(handler)),
                            types.use(Dpa.class),
                            interfaceName));
        });
    }

    private void omit(String function, @Nullable String reason) {
        String message = "There is no method for " + function + ": " + reason + ".";
        warnings.accept(message);
        members.add("// " + message);
    }

    private String parameters(CFunction function, List<String> leading) {
        Names names = new Names(List.of(), List.of(function.isRpc() ? "timeout" : "launch"));
        List<String> all = new ArrayList<>(leading);
        for (CFunction.Parameter parameter : function.parameters()) {
            String cName = parameter.name().isEmpty() ? "unnamed" : parameter.name();
            all.add(types.of(parameter.type(), Names.typeName(function.name()), cName, Contents.RESOURCES_TOO) + " "
                    + names.claim(cName, Names.camelCase(cName)));
        }
        return "(" + String.join(", ", all) + ");";
    }
}
