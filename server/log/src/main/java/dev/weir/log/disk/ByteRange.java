package dev.weir.log.disk;

/** A part of a file. */
public record ByteRange(long position, long length) {}
