/** What the packages for memory and networking share. Not API. */
@NullMarked
package io.github.doca4j.internal.net;

import org.jspecify.annotations.NullMarked;
