/** A small HTTP server. It has threads of its own, so that no request can hold up a broker's shard. */
@NullMarked
package dev.weir.console.http;

import org.jspecify.annotations.NullMarked;
