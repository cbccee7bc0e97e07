package dev.weir.pipeline.engine;

import java.util.Arrays;

/** A record's key within its partition, so that equal keys in different partitions never wait for each other. */
final class SourceKey {
    private final Object partition;
    private final byte[] bytes;
    private final int hash;

    SourceKey(Object partition, byte[] bytes) {
        this.partition = partition;
        this.bytes = bytes;
        this.hash = 31 * Arrays.hashCode(bytes) + partition.hashCode();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof SourceKey key && partition == key.partition && Arrays.equals(bytes, key.bytes);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
