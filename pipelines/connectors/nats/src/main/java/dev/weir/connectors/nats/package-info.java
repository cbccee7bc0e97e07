/** Internal: the components for NATS and JetStream. The client loads when one of them is built. */
@NullMarked
package dev.weir.connectors.nats;

import org.jspecify.annotations.NullMarked;
