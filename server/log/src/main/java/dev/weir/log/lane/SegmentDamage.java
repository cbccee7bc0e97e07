package dev.weir.log.lane;

/**
 * The worst of a replica's damaged segments.
 *
 * @param finding names a file and a position
 * @param unmatched whether several tries have found no sound copy of it
 */
public record SegmentDamage(String finding, boolean unmatched) {}
