/** Public API: a Weir node inside your own JVM. Start with {@link dev.weir.embedded.Weir}. */
@NullMarked
package dev.weir.embedded;

import org.jspecify.annotations.NullMarked;
