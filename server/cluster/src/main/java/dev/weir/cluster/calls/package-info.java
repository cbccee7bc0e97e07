/** What the broker needs of other nodes: metadata, transactions and lag. Safe to use from any thread unless said otherwise. */
@NullMarked
package dev.weir.cluster.calls;

import org.jspecify.annotations.NullMarked;
