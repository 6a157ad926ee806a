package io.github.doca4j.internal.base;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class JsonTest {
    @Test
    void nestsAndEscapes() {
        Map<String, Object> value = new LinkedHashMap<>();
        value.put("a\"\\", Arrays.asList(1L, 0.5, Double.NaN, true, null, Path.of("x")));
        value.put("text", "\n\u00e9");
        value.put("empty", List.of(Map.of(), List.of()));
        assertThat(Json.write(value).replaceAll("\n *", ""))
                .isEqualTo(
                        "{\"a\\\"\\\\\": [1,0.5,null,true,null,\"x\"],\"text\": \"\\u000a\\u00e9\",\"empty\": [{},[]]}");
    }
}
