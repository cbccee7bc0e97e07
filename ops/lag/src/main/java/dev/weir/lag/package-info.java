/** What is reported about lag, whichever source it came from. Everything here is immutable. */
@NullMarked
package dev.weir.lag;

import org.jspecify.annotations.NullMarked;
