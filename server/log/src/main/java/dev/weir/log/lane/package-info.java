/**
 * A lane: one journal, the commands in it, and the state that they build.
 *
 * <p>Everything here belongs to the lane's loop unless its documentation says otherwise.
 */
@NullMarked
package dev.weir.log.lane;

import org.jspecify.annotations.NullMarked;
