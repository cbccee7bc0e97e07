package dev.weir.broker.fetch;

import dev.weir.broker.api.RecordParts;
import dev.weir.broker.api.RequestExchange;
import dev.weir.log.batch.BatchHeader;
import dev.weir.log.partition.EpochEnd;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.FetchResponseData.EpochEndOffset;
import org.apache.kafka.common.message.FetchResponseData.FetchableTopicResponse;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.apache.kafka.common.protocol.Errors;

/** Puts a fetch's results into the protocol's form. */
record FetchReply(RequestExchange exchange, int sessionId, IsolationLevel isolation) {
    private static final int FIRST_VERSION_WITH_STORAGE_ERROR = 6;

    /** Of the clients that ask in earlier versions, kafka-go goes back to offset 1 on a lone empty batch, and kafka-python throws. */
    private static final int FIRST_VERSION_WITH_EMPTY_BATCH = 11;

    /** Takes ownership of the results' records. */
    void send(List<PartitionResult> results) {
        FetchResponseData response = new FetchResponseData().setSessionId(sessionId);
        PartitionKey previous = null;
        List<PartitionData> partitions = List.of();
        for (PartitionResult result : results) {
            PartitionKey key = result.key();
            if (previous == null || !previous.isInSameTopicAs(key)) {
                partitions = new ArrayList<>();
                response.responses()
                        .add(new FetchableTopicResponse()
                                .setTopic(key.topicName())
                                .setTopicId(key.topicId())
                                .setPartitions(partitions));
            }
            partitions.add(partitionData(result));
            previous = key;
        }
        exchange.reply(response);
        results.forEach(result -> result.records().release());
    }

    private static List<FetchResponseData.AbortedTransaction> abortedIn(PartitionResult result) {
        return result.aborted().isEmpty()
                ? List.of()
                : result.aborted().stream()
                        .map(aborted -> new FetchResponseData.AbortedTransaction()
                                .setProducerId(aborted.producerId())
                                .setFirstOffset(aborted.firstOffset()))
                        .toList();
    }

    private RecordParts recordsOf(PartitionResult result) {
        BatchHeader emptyBatch = result.emptyBatch();
        return emptyBatch == null || exchange.version() < FIRST_VERSION_WITH_EMPTY_BATCH
                ? result.records()
                : new SingleBatch(emptyBatch);
    }

    private PartitionData partitionData(PartitionResult result) {
        boolean tooOldForError =
                result.error() == Errors.KAFKA_STORAGE_ERROR && exchange.version() < FIRST_VERSION_WITH_STORAGE_ERROR;
        PartitionData data = new PartitionData()
                .setPartitionIndex(result.key().index())
                .setErrorCode((tooOldForError ? Errors.NOT_LEADER_OR_FOLLOWER : result.error()).code())
                .setHighWatermark(result.endOffset())
                .setLastStableOffset(result.stableOffset())
                .setLogStartOffset(result.startOffset())
                .setPreferredReadReplica(result.preferredReplica())
                .setAbortedTransactions(isolation == IsolationLevel.READ_COMMITTED ? abortedIn(result) : null)
                .setRecords(recordsOf(result));
        EpochEnd diverging = result.diverging();
        if (diverging != null) {
            data.setDivergingEpoch(
                    new EpochEndOffset().setEpoch(diverging.epoch()).setEndOffset(diverging.endOffset()));
        }
        return data;
    }

    private record SingleBatch(BatchHeader batch) implements RecordParts {
        @Override
        public int sizeInBytes() {
            return batch.sizeInBytes();
        }

        @Override
        public void writeTo(RecordParts.Sink sink) {
            sink.bytes(Unpooled.wrappedBuffer(batch.bytes()), sizeInBytes());
        }
    }
}
