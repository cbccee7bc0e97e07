package dev.weir.log;

import java.nio.ByteBuffer;

/** One partition of one incarnation of a topic. */
public record PartitionId(TopicId topic, int index) {
    public static final int BYTES = TopicId.BYTES + Integer.BYTES;

    public static PartitionId readFrom(ByteBuffer in) {
        return new PartitionId(TopicId.readFrom(in), in.getInt());
    }

    public void writeTo(ByteBuffer out) {
        topic.writeTo(out);
        out.putInt(index);
    }

    @Override
    public String toString() {
        return topic + "-" + index;
    }
}
