/** Decides which nodes hold each lane, and which should lead it. Everything here is a pure function. */
@NullMarked
package dev.weir.cluster.placement;

import org.jspecify.annotations.NullMarked;
