/**
 * The ordered, durable list of a lane's commands. It knows nothing of what they mean.
 *
 * <p>A journal belongs to its lane's loop. It has at most one write and one piece of file upkeep in the background,
 * and each of those owns what it was handed until it reports back.
 */
@NullMarked
package dev.weir.log.journal;

import org.jspecify.annotations.NullMarked;
