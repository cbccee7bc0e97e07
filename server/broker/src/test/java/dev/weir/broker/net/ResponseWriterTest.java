package dev.weir.broker.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.broker.api.RecordParts;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.util.List;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.FetchResponseData.FetchableTopicResponse;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.junit.jupiter.api.Test;

class ResponseWriterTest {
    @Test
    void aResponseThatRunsOutOfMemoryKeepsNoneOfItsParts() {
        ByteBuf batch = Unpooled.wrappedBuffer(new byte[10_000]);
        RecordParts records = new RecordParts() {
            @Override
            public int sizeInBytes() {
                return 2 * batch.readableBytes();
            }

            @Override
            public void writeTo(Sink sink) {
                sink.bytes(batch, batch.readableBytes());
                throw new OutOfMemoryError("Direct buffer memory");
            }
        };
        var response = new FetchResponseData()
                .setResponses(List.of(
                        new FetchableTopicResponse().setPartitions(List.of(new PartitionData().setRecords(records)))));

        assertThatThrownBy(() ->
                        ResponseWriter.encode(UnpooledByteBufAllocator.DEFAULT, ApiKeys.FETCH, (short) 12, 1, response))
                .isInstanceOf(OutOfMemoryError.class);
        assertThat(batch.refCnt()).isOne();
    }
}
