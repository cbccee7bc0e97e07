/** Internal: Benthos's {@code oauth2} block, which HTTP and Kafka components share. */
@NullMarked
package dev.weir.connectors.oauth;

import org.jspecify.annotations.NullMarked;
