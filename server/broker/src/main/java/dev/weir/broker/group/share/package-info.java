/**
 * The membership of share groups (KIP-932), and the calls that manage their offsets. What a group has finished is kept by each
 * partition, which the coordinator reaches through {@link dev.weir.broker.share.link.ShareStates}. All state belongs to the
 * coordinator's loop.
 */
@NullMarked
package dev.weir.broker.group.share;

import org.jspecify.annotations.NullMarked;
