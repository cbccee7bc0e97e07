package dev.weir.log.table;

import org.jspecify.annotations.Nullable;

/** Sets one key of a {@link StateTable}, or removes it when the value is null. */
@SuppressWarnings("ArrayRecordComponent") // A carrier that is never compared.
public record TableChange(byte[] key, byte @Nullable [] value) {
    public static TableChange put(byte[] key, byte[] value) {
        return new TableChange(key, value);
    }

    public static TableChange remove(byte[] key) {
        return new TableChange(key, null);
    }
}
