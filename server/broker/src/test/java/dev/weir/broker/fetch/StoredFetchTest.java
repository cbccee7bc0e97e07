package dev.weir.broker.fetch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.testing.Requests;
import dev.weir.log.batch.BatchHeader;
import dev.weir.log.compaction.CompactionPolicy;
import dev.weir.log.disk.FileKind;
import dev.weir.log.lane.AppendRequest;
import dev.weir.log.lane.Lane;
import dev.weir.log.segment.FileRead;
import dev.weir.log.segment.MemoryRead;
import dev.weir.log.sim.Batches;
import dev.weir.nodesettings.FetchReadStrategy;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.assertj.core.util.Streams;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What is stored and must not be sent as it is: damaged batches, deleted records and batches without records. */
class StoredFetchTest {
    private static final int WAIT_MILLIS = 500;

    private FetchRig rig = new FetchRig(4);
    private SimConnection client = rig.connect(1);

    StoredFetchTest() throws IOException {}

    @AfterEach
    void nothingIsHeld() {
        client.close();
        rig.assertNothingIsHeld();
    }

    /** One batch. Each value is its own key, except that a dash has none, so compaction removes it. */
    private void write(CompressionType codec, String... values) {
        List<SimpleRecord> records = Arrays.stream(values)
                .map(value ->
                        new SimpleRecord(1000, value.equals("-") ? null : value.getBytes(UTF_8), value.getBytes(UTF_8)))
                .toList();
        var request = new AppendRequest(rig.log(0).id(), Batches.of(codec, records), TimestampType.CREATE_TIME, false);
        rig.laneOf(0).loop().execute(() -> rig.laneOf(0).append(request, result -> {}));
        rig.simulation.settle();
    }

    private void writeSegmentsToFiles() {
        rig.append(3, 4000);
        assertThat(rig.log(0).read(rig.log(0).startOffset(), rig.log(0).endOffset()))
                .isInstanceOf(FileRead.class);
    }

    private void compact() {
        Lane lane = rig.laneOf(0);
        var policy = new CompactionPolicy(0, 1, 0, Long.MAX_VALUE, 0);
        rig.simulation.advance(10);
        lane.loop().execute(() -> lane.replica().compact(topic -> Optional.of(policy), 1024));
        rig.simulation.settle();
    }

    private void deleteBelow(long offset) {
        rig.delete(0, offset, () -> {});
        rig.simulation.settle();
    }

    private FetchRequestData from(long offset) {
        return rig.requests().fetch(Requests.at(0, offset)).setMinBytes(1).setMaxWaitMs(WAIT_MILLIS);
    }

    private static List<? extends RecordBatch> batchesOf(PartitionData partition) {
        return Streams.stream(((MemoryRecords) partition.records()).batches()).toList();
    }

    @Test
    void theBatchesBeforeADamagedOneAreSentAndThenTheErrorAndThoseAfterItCanBeSought() {
        List.of("pay=1", "pay=2", "pay=3").forEach(value -> write(CompressionType.NONE, value));
        writeSegmentsToFiles();
        int batchBytes = rig.log(0).segments().get(0).sizeInBytes() / 3;
        rig.disk.flipBit(rig.disk.files("-0-0-0.log").get(0), FileKind.HEADER_BYTES + 2 * batchBytes - 2);

        assertThat(Requests.valuesOf(client.fetch(from(0)).get(0))).containsExactly("pay=1");
        assertThat(Errors.forCode(client.fetch(from(1)).get(0).errorCode())).isEqualTo(Errors.KAFKA_STORAGE_ERROR);
        assertThat(Requests.valuesOf(client.fetch(from(2)).get(0))).containsExactly("pay=3");
    }

    @ParameterizedTest
    @EnumSource
    void aBatchThatTheStartCutsIsSentWithoutItsDeletedRecords(CompressionType codec) {
        write(codec, "a", "b", "c", "d");
        write(codec, "e");
        deleteBelow(2);
        assertThat(rig.log(0).read(2, 5)).isInstanceOf(MemoryRead.class);

        for (int round = 0; round < 2; round++) {
            PartitionData fetched = client.fetch(from(2)).get(0);
            assertThat(Requests.recordsOf(fetched))
                    .containsExactly(
                            new Batches.Stored(2, 1000, "c"),
                            new Batches.Stored(3, 1000, "d"),
                            new Batches.Stored(4, 1000, "e"));
            assertThat(batchesOf(fetched).get(0).compressionType()).isEqualTo(codec);
            assertThat(Requests.valuesOf(client.fetch(from(3)).get(0))).containsExactly("d", "e");
            writeSegmentsToFiles();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aParkedFetchGivesUpRecordsThatAreDeletedBehindItsOffset(FetchReadStrategy strategy) throws IOException {
        rig = new FetchRig(1, 1, strategy, 10);
        client = rig.connect(0);
        write(CompressionType.GZIP, "a", "b", "c");
        assertThat(client.fetch(from(2).setMinBytes(100_000))).isNull();
        rig.simulation.advance(100);
        deleteBelow(2);
        rig.simulation.advance(WAIT_MILLIS);

        assertThat(Requests.valuesOf(client.settled().get(0))).containsExactly("c");
    }

    @Test
    void emptyBatchesBeforeARecordAreLeftOut() {
        for (String value : List.of("a", "-", "-", "-", "b")) {
            write(CompressionType.NONE, value);
            compact();
        }
        assertThat(rig.log(0).segments().get(2).sizeInBytes()).isEqualTo(BatchHeader.BYTES);

        assertThat(batchesOf(client.fetch(from(0)).get(0)))
                .map(RecordBatch::baseOffset)
                .containsExactly(0L, 4L);
        assertThat(batchesOf(client.fetch(from(1)).get(0)))
                .map(RecordBatch::baseOffset)
                .containsExactly(4L);
    }

    @ParameterizedTest
    @EnumSource(names = {"NONE", "GZIP"})
    void aLogThatEndsWithoutRecordsMakesAFetchWaitAndThenTakesNewerClientsToItsEnd(CompressionType codec) {
        write(codec, "a", "-");
        write(codec, "-");
        compact();
        assertThat(batchesOf(client.fetch(from(0)).get(0)))
                .map(RecordBatch::countOrNull)
                .containsExactly(1);

        for (int version : new int[] {10, 11, 11}) {
            assertThat(client.inVersion(version).fetchInSession(from(1))).isNull();
            rig.simulation.advance(WAIT_MILLIS);
            assertThat(batchesOf(client.settled().get(0)))
                    .map(batch -> List.of(batch.nextOffset(), (long) batch.countOrNull()))
                    .isEqualTo(version == 10 ? List.of() : List.of(List.of(3L, 0L)));
        }

        assertThat(client.fetch(from(1))).isNull();
        write(codec, "b");
        assertThat(batchesOf(client.settled().get(0)))
                .map(RecordBatch::baseOffset)
                .containsExactly(3L);
    }
}
