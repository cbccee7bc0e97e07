/** Delivers records to share groups (KIP-932). A session belongs to its connection's shard, and the locks on a partition to its lane's. */
@NullMarked
package dev.weir.broker.share;

import org.jspecify.annotations.NullMarked;
