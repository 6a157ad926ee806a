/** DOCA's conventions: status codes, output parameters, variadic calls and log files. Not API. */
@NullMarked
package io.github.doca4j.internal.sdk;

import org.jspecify.annotations.NullMarked;
