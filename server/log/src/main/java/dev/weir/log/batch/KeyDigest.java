package dev.weir.log.batch;

/** The first 128 bits of a key's SHA-256, which stand for the key: no producer can make its key pass for another. */
public record KeyDigest(long high, long low) {}
