/** Internal: what the connectors for message brokers share. */
@NullMarked
package dev.weir.connectors.messaging;

import org.jspecify.annotations.NullMarked;
