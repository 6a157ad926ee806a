package io.github.doca4j.internal.call;

import io.github.doca4j.internal.app.AppImage;
import io.github.doca4j.internal.app.CType;
import io.github.doca4j.internal.app.Drift;
import io.github.doca4j.internal.app.Manifest;
import java.io.IOException;
import java.lang.reflect.Field;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The C declarations that an interface and its records were generated from, which an app must still have. */
public final class Origin {
    /** The constant of a generated interface that holds an excerpt of its app's manifest. */
    public static final String FIELD = "DOCA4J_MANIFEST";

    private static final ClassValue<Optional<Manifest>> EXCERPTS = new ClassValue<>() {
        @Override
        protected Optional<Manifest> computeValue(Class<?> type) {
            for (Field field : type.getDeclaredFields()) {
                if (field.getName().equals(FIELD)) {
                    return Optional.of(read(field));
                }
            }
            return Optional.empty();
        }
    };

    private Origin() {}

    private static Manifest read(Field field) {
        Class<?> owner = field.getDeclaringClass();
        try {
            return Manifest.excerpt(
                    (String) RecordCodec.accessible(field, owner).get(null));
        } catch (IOException | IllegalAccessException e) {
            throw new IllegalArgumentException(
                    "this doca4j cannot read what " + owner.getName() + " was generated from; generate it again", e);
        }
    }

    /** {@return the C type of a generated record, or null for one that is written by hand or by an earlier doca4j} */
    static @Nullable CType typeOf(Class<?> record) {
        Class<?> owner = record.getDeclaringClass();
        Manifest excerpt = owner == null || !owner.isInterface()
                ? null
                : EXCERPTS.get(owner).orElse(null);
        return excerpt == null ? null : excerpt.records().get(record.getSimpleName());
    }

    static void requireSameLayout(Class<?> record, CType original, CType type) {
        String difference = Drift.between(original, type, original.spelling());
        if (difference != null) {
            throw new IllegalArgumentException(explain(record, difference));
        }
    }

    /** Checks an interface, and the generated ones that it extends. */
    static void requireSameDeclarations(Class<?> contract, AppImage app) {
        Manifest excerpt = EXCERPTS.get(contract).orElse(null);
        Manifest manifest = app.manifest().orElse(null);
        String difference = excerpt == null || manifest == null ? null : Drift.between(excerpt, manifest);
        if (difference != null) {
            throw new IllegalArgumentException(explain(contract, difference) + ".");
        }
        for (Class<?> extended : contract.getInterfaces()) {
            requireSameDeclarations(extended, app);
        }
    }

    private static String explain(Class<?> generated, String difference) {
        return "%s was generated from other C than the app was built from: %s. Generate the Java and build the app from the same sources"
                .formatted(generated.getCanonicalName(), difference);
    }
}
