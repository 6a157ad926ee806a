package io.github.doca4j.cli;

import io.github.doca4j.cli.RandomC.Aggregate;
import java.util.List;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.ShrinkingMode;

/** The property of {@link StructPropertiesIT}, for many more structs. */
class StructPropertiesLongIT {
    private final StructPropertiesIT property = new StructPropertiesIT();

    @Provide
    Arbitrary<List<Aggregate>> structs() {
        return property.structs();
    }

    @Property(tries = 4, seed = "9293", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void javaAndCAgreeOnEachField(@ForAll("structs") List<Aggregate> types, @ForAll long seed) throws Exception {
        property.javaAndCAgreeOnEachField(types, seed);
    }
}
