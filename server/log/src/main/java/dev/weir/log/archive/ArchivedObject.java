package dev.weir.log.archive;

import dev.weir.log.LaneId;

/**
 * One segment in the store. Its content is the segment's data file and then its index file.
 *
 * @param contentHash the segment's
 */
public record ArchivedObject(LaneId lane, ObjectName name, long contentBytes, long contentHash) {}
