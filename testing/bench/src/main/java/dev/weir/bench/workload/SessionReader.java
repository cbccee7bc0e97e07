package dev.weir.bench.workload;

import static java.util.Objects.requireNonNull;

import dev.weir.harness.Clients;
import dev.weir.harness.WireConnection;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchRequestData.FetchPartition;
import org.apache.kafka.common.message.FetchRequestData.FetchTopic;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.requests.FetchMetadata;
import org.apache.kafka.common.requests.FetchResponse;

/**
 * Follows a script of one partition in a fetch session that also holds many idle ones. It sends what the stock consumer
 * would, but that one walks all its partitions for every fetch, so its own time would hide the broker's.
 */
final class SessionReader implements ScriptTailer {
    private static final short VERSION = 17;
    private static final int MAX_WAIT_MILLIS = 500;
    private static final int MAX_EMPTY_FETCHES = 120;
    private static final int PARTITION_MAX_BYTES = 1 << 20;

    private final RecordScript script;
    private final Uuid activeTopic;
    private final WireConnection connection;
    private FetchMetadata session = FetchMetadata.INITIAL;
    private long nextOffset;

    /** @param idleTopics the partition count of each, by id */
    SessionReader(Clients clients, RecordScript script, Map<Uuid, Integer> idleTopics) {
        this.script = script;
        try (Admin admin = clients.admin()) {
            String name = script.partitions().get(0).topic();
            activeTopic = requireNonNull(admin.describeTopics(List.of(name))
                            .topicNameValues()
                            .get(name))
                    .get()
                    .topicId();
            connection = new WireConnection(clients.bootstrapServers());
        } catch (IOException | InterruptedException | ExecutionException e) {
            throw new IllegalStateException(e);
        }
        List<FetchTopic> all = new ArrayList<>();
        idleTopics.forEach((id, partitions) -> all.add(wanted(id, partitions, 0)));
        int joined = fetch(all).size();
        if (joined != idleTopics.values().stream().mapToInt(Integer::intValue).sum()) {
            throw new IllegalStateException("Only " + joined + " idle partitions joined the session");
        }
    }

    @Override
    public void read(int count, IntConsumer listener) {
        long endOffset = nextOffset + count;
        for (int empty = 0; nextOffset < endOffset; empty++) {
            if (empty == MAX_EMPTY_FETCHES) {
                throw new IllegalStateException("No record came at offset " + nextOffset);
            }
            for (FetchResponseData.PartitionData partition : fetch(List.of(wanted(activeTopic, 1, nextOffset)))) {
                for (Record record : FetchResponse.recordsOrFail(partition).records()) {
                    if (record.offset() != nextOffset++) {
                        throw new IllegalStateException("The partition jumped to " + record.offset());
                    }
                    listener.accept(script.check(record.offset(), record.value()));
                    empty = 0;
                }
            }
        }
    }

    private static FetchTopic wanted(Uuid id, int partitions, long offset) {
        return new FetchTopic()
                .setTopicId(id)
                .setPartitions(IntStream.range(0, partitions)
                        .mapToObj(index -> new FetchPartition()
                                .setPartition(index)
                                .setFetchOffset(offset)
                                .setPartitionMaxBytes(PARTITION_MAX_BYTES))
                        .toList());
    }

    /** Adds these to the session, or moves them, and returns the partitions that have news. */
    private List<FetchResponseData.PartitionData> fetch(List<FetchTopic> changes) {
        var request = new FetchRequestData()
                .setSessionId(session.sessionId())
                .setSessionEpoch(session.epoch())
                .setMinBytes(1)
                .setMaxWaitMs(MAX_WAIT_MILLIS)
                .setTopics(changes);
        FetchResponse response;
        try {
            response = (FetchResponse) connection.exchange(request, VERSION);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        if (!response.errorCounts().keySet().equals(Set.of(Errors.NONE))
                || response.sessionId() == FetchMetadata.INVALID_SESSION_ID) {
            throw new IllegalStateException("The fetch session was refused or lost: " + response.errorCounts());
        }
        session = new FetchMetadata(response.sessionId(), FetchMetadata.nextEpoch(session.epoch()));
        return response.data().responses().stream()
                .flatMap(topic -> topic.partitions().stream())
                .toList();
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
