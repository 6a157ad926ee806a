/** Ownership, locking and status checks, shared by every feature. Not API. */
@NullMarked
package io.github.doca4j.internal;

import org.jspecify.annotations.NullMarked;
