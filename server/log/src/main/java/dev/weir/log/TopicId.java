package dev.weir.log;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.apache.kafka.common.Uuid;

/** Names one incarnation of a topic: a topic that is deleted and created again gets a new id. */
public record TopicId(long high, long low) {
    public static final int BYTES = 16;

    public static TopicId of(Uuid uuid) {
        return new TopicId(uuid.getMostSignificantBits(), uuid.getLeastSignificantBits());
    }

    public static TopicId readFrom(ByteBuffer in) {
        return new TopicId(in.getLong(), in.getLong());
    }

    public void writeTo(ByteBuffer out) {
        out.putLong(high).putLong(low);
    }

    public Uuid toUuid() {
        return new Uuid(high, low);
    }

    /** Hexadecimal, since Kafka's base-64 form is unsafe in names on a case-insensitive file system. */
    @Override
    public String toString() {
        return HexFormat.of().toHexDigits(high) + HexFormat.of().toHexDigits(low);
    }
}
