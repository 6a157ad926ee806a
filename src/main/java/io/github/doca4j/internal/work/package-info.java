/** Work that a call accepts now and that ends later: its outcome, the waits for it, and closing under it. Not API. */
@NullMarked
package io.github.doca4j.internal.work;

import org.jspecify.annotations.NullMarked;
