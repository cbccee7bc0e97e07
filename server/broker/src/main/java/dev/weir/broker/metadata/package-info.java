/**
 * The controller: the one owner of the lane layout, the topics and the producer ids.
 *
 * <p>A change is written to the metadata lane, then carried to the data lanes, and only then published and
 * acknowledged. A start repeats the last two steps for everything stored, so a crash between steps heals.
 *
 * <p>{@link dev.weir.broker.metadata.MetadataController} may be called from any thread. All else that is mutable belongs to
 * the metadata lane's loop.
 */
@NullMarked
package dev.weir.broker.metadata;

import org.jspecify.annotations.NullMarked;
