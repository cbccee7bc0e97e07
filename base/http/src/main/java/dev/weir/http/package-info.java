/** An HTTP server on Jetty that routes by method and path. It has threads of its own, so no request holds up a shard. */
@NullMarked
package dev.weir.http;

import org.jspecify.annotations.NullMarked;
