package io.github.doca4j.internal.gpi;

import static java.util.stream.Collectors.joining;

import java.lang.foreign.FunctionDescriptor;
import java.util.List;

/** The shape of a C function. */
record Prototype(CKind result, List<CKind> parameters) {
    static Prototype of(FunctionDescriptor descriptor) {
        return new Prototype(
                descriptor.returnLayout().map(CKind::of).orElse(CKind.VOID),
                descriptor.argumentLayouts().stream().map(CKind::of).toList());
    }

    /** Integers of any width travel in the same registers, and a result that is not there need not be read. */
    boolean canBeCalledAs(Prototype bound) {
        return (result.sort() == CKind.Sort.VOID || result.sort() == bound.result.sort())
                && sorts().equals(bound.sorts());
    }

    private List<CKind.Sort> sorts() {
        return parameters.stream().map(CKind::sort).toList();
    }

    @Override
    public String toString() {
        return result + parameters.stream().map(CKind::toString).collect(joining(", ", " (", ")"));
    }
}
