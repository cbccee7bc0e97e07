/**
 * The seam between the handlers and whatever supplies their lanes and metadata: this node's disk alone, or a cluster.
 * Safe to use from any thread unless said otherwise.
 */
@NullMarked
package dev.weir.broker.host;

import org.jspecify.annotations.NullMarked;
