package dev.weir.broker.api;

import io.netty.buffer.ByteBuf;
import io.netty.channel.FileRegion;
import org.apache.kafka.common.record.internal.BaseRecords;
import org.apache.kafka.common.record.internal.RecordsSend;

/** Record bytes of a response that go to the socket as they are, from pooled buffers or straight from a file. */
public interface RecordParts extends BaseRecords {
    /** Called inside {@link RequestExchange#reply} on the connection's loop, so the parts may be released after it. */
    void writeTo(Sink sink);

    @Override
    default RecordsSend<? extends BaseRecords> toSend() {
        throw new UnsupportedOperationException("only Kafka's own network layer sends records this way");
    }

    /** Takes the parts in order. */
    interface Sink {
        /** Copies or retains the first bytes of the buffer. */
        void bytes(ByteBuf buffer, int length);

        /** Takes ownership of the region. */
        void file(FileRegion region);
    }
}
