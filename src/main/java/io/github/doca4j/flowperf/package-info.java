/** The workload of {@code flow-dpa-perf}, written on doca4j's public API alone. Its classes are not API. */
@NullMarked
package io.github.doca4j.flowperf;

import org.jspecify.annotations.NullMarked;
