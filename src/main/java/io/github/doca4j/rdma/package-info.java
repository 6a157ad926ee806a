/** RDMA whose work kernels post. The host sets up the connections, starting from an {@link io.github.doca4j.rdma.RdmaPort}. */
@NullMarked
package io.github.doca4j.rdma;

import org.jspecify.annotations.NullMarked;
