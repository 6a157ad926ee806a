/** DOCA GPI: RDMA that a GPU kernel starts, set up from a {@link io.github.doca4j.gpi.Gpi}. It is experimental in DOCA. */
@NullMarked
package io.github.doca4j.gpi;

import org.jspecify.annotations.NullMarked;
