/**
 * What Weir does only because of a fault or a lack in JRaft 1.4.1. Each class gives its reason, and has a case in
 * {@code WorkaroundsTest} that runs the real JRaft and fails without it. After an upgrade, take each out and see whether its
 * case still fails. Code that merely implements JRaft's interfaces belongs in {@code raft}.
 */
@NullMarked
package dev.weir.cluster.workarounds;

import org.jspecify.annotations.NullMarked;
