package dev.weir.log.archive;

/**
 * How far a lane had come when it last wrote to the store. The lane journals a mark before the store gets it, so only a
 * replica that has applied everything before it knows it.
 *
 * @param sequence rises with each mark of the lane
 * @param token random, so that two copies of a lane never make the same mark
 */
public record StoreMark(long sequence, long token) {}
