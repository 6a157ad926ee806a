import java.io.IOException;
import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassElement;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.FieldModel;
import java.lang.classfile.Interfaces;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Superclass;
import java.lang.constant.ConstantDescs;
import java.lang.module.ModuleDescriptor;
import java.lang.reflect.AccessFlag;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;

/**
 * Writes a jar of the packages that a directory of classes exports, for japicmp. It keeps the classes and members whose
 * names the manual shows, and leaves out those that name an internal type, since users cannot reach them.
 * Usage: PublicApi CLASSES JAR MANUAL
 */
public final class PublicApi {
    private static final Set<String> SHOWN = new HashSet<>(Set.of("<init>"));

    private PublicApi() {}

    public static void main(String[] arguments) throws IOException {
        Path classes = Path.of(arguments[0]);
        SHOWN.addAll(List.of(Files.readString(Path.of(arguments[2])).split("\\W+")));
        ModuleDescriptor module =
                ModuleDescriptor.read(ByteBuffer.wrap(Files.readAllBytes(classes.resolve("module-info.class"))));
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(Path.of(arguments[1])))) {
            for (ModuleDescriptor.Exports exported : module.exports()) {
                if (!exported.isQualified()) {
                    copyPackage(classes, exported.source().replace('.', '/'), jar);
                }
            }
        }
    }

    private static void copyPackage(Path classes, String directory, JarOutputStream jar) throws IOException {
        ClassFile format = ClassFile.of();
        try (var files = Files.newDirectoryStream(classes.resolve(directory), "*.class")) {
            for (Path file : files) {
                ClassModel model = format.parse(file);
                List<String> names = List.of(
                        file.getFileName().toString().replace(".class", "").split("\\$"));
                // The manual shows members such as close() on the classes that inherit them, and not their base.
                boolean isBase =
                        model.flags().has(AccessFlag.ABSTRACT) && !model.flags().has(AccessFlag.INTERFACE);
                if (isBase || SHOWN.containsAll(names)) {
                    jar.putNextEntry(new JarEntry(directory + "/" + file.getFileName()));
                    jar.write(format.transformClass(model, PublicApi::copyIfPromised));
                }
            }
        }
    }

    private static void copyIfPromised(ClassBuilder copy, ClassElement element) {
        switch (element) {
            case MethodModel method when !SHOWN.contains(method.methodName().stringValue()) -> {}
            case FieldModel field when !SHOWN.contains(field.fieldName().stringValue()) -> {}
            case MethodModel method when isInternal(method.methodType().stringValue()) -> {}
            case FieldModel field when isInternal(field.fieldType().stringValue()) -> {}
            case Superclass parent
            when isInternal(parent.superclassEntry().asInternalName()) -> copy.withSuperclass(ConstantDescs.CD_Object);
            case Interfaces all ->
                copy.withInterfaces(all.interfaces().stream()
                        .filter(type -> !isInternal(type.asInternalName()))
                        .toList());
            default -> copy.with(element);
        }
    }

    private static boolean isInternal(String signature) {
        return signature.contains("io/github/doca4j/internal/");
    }
}
