package io.github.doca4j.internal.app;

import static java.util.stream.Collectors.joining;

import java.util.List;

/** An entry point of an app. */
public record CFunction(String name, boolean isRpc, List<Parameter> parameters) {
    public record Parameter(String name, CType type) {
        @Override
        public String toString() {
            return type + (type.spelling().endsWith("*") ? "" : " ") + name;
        }
    }

    @Override
    public String toString() {
        return parameters.stream()
                .map(Parameter::toString)
                .collect(joining(", ", (isRpc ? "__dpa_rpc__ uint64_t " : "__dpa_global__ void ") + name + "(", ")"));
    }
}
