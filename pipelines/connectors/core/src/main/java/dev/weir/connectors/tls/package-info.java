/** Internal: Benthos's {@code tls} block, which every family of connectors offers in the same words. */
@NullMarked
package dev.weir.connectors.tls;

import org.jspecify.annotations.NullMarked;
