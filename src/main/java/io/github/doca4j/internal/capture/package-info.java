/** Reads pcap and pcapng files, and writes pcap. */
@NullMarked
package io.github.doca4j.internal.capture;

import org.jspecify.annotations.NullMarked;
