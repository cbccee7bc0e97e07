package dev.weir.schemas;

import java.nio.ByteBuffer;

/** Converts between a record, without any prefix, and JSON in UTF-8. Each method throws {@link RecordMismatch}. Safe to use from any thread. */
public interface RecordCodec {
    /** The record is all that remains of the buffer, which must have an array. */
    byte[] toJson(ByteBuffer record);

    byte[] fromJson(byte[] json);
}
