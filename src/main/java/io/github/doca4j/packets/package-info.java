/**
 * Ethernet frames on the DPA, starting from an {@link io.github.doca4j.packets.EthernetPort}. It needs DOCA 3.3 or later
 * with Flow.
 */
@NullMarked
package io.github.doca4j.packets;

import org.jspecify.annotations.NullMarked;
