package dev.weir.broker.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.testing.Requests;
import dev.weir.log.sim.Batches;
import dev.weir.nodesettings.FetchReadStrategy;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.kafka.common.message.FetchRequestData.FetchPartition;
import org.apache.kafka.common.protocol.Errors;

/**
 * Seeded schedules of appends, deletes, fetches and disconnects across three shards. Whenever the system is at rest,
 * with no time allowed to pass, no fetch is still parked that has its minimum of bytes or has lost its offset.
 */
class WakeUpTest {
    private static final int PARTITIONS = 7;

    @Property(tries = 80, shrinking = ShrinkingMode.OFF)
    void noWakeUpIsMissedAndEveryReaderGetsEachRecordOnceInOrder(@ForAll long seed) throws IOException {
        FetchRig rig = new FetchRig(seed, PARTITIONS, FetchReadStrategy.NON_POLLING, 2);
        Random random = rig.simulation.random();
        Model model = new Model();
        List<Reader> readers =
                Stream.generate(() -> new Reader(rig, model)).limit(3).toList();

        for (int step = 0; step < 2500; step++) {
            int partition = random.nextInt(PARTITIONS);
            Reader reader = readers.get(random.nextInt(readers.size()));
            int choice = random.nextInt(200);
            if (choice < 12) {
                model.append(rig, partition, random.nextInt(400));
            } else if (choice < 13) {
                long offset = random.nextLong(rig.log(partition).endOffset() + 1);
                rig.delete(
                        partition, offset, () -> model.starts[partition] = Math.max(model.starts[partition], offset));
            } else if (choice < 14) {
                reader.reconnect();
            } else if (choice < 16) {
                rig.simulation.skip(random.nextInt(300));
            } else if (choice < 20) {
                rig.simulation.settle();
                readers.forEach(Reader::assertNoWakeUpWasMissed);
            } else if (choice < 50) {
                reader.poll();
            } else {
                rig.simulation.step();
            }
        }

        rig.simulation.advance(1000);
        readers.forEach(Reader::drain);
        readers.forEach(reader -> reader.connection.close());
        rig.assertNothingIsHeld();
    }

    /** A worker returned between two requests, and the second arrived after a delete but before the worker's report. */
    @Example
    void whatWasReadBeforeADeleteAnswersNoLaterRequest() throws IOException {
        noWakeUpIsMissedAndEveryReaderGetsEachRecordOnceInOrder(2417534310035432275L);
    }

    private static final class Model {
        final List<Map<Long, String>> values = Stream.<Map<Long, String>>generate(HashMap::new)
                .limit(PARTITIONS)
                .toList();
        final long[] starts = new long[PARTITIONS];
        private int unique;

        void append(FetchRig rig, int partition, int padding) {
            String value = unique++ + "x".repeat(padding);
            rig.send(partition, value, result -> values.get(partition).put(result.baseOffset(), value));
        }

        long bytesFrom(int partition, long offset) {
            return values.get(partition).entrySet().stream()
                    .filter(record -> record.getKey() >= offset)
                    .mapToLong(record -> Batches.of(record.getValue()).remaining())
                    .sum();
        }
    }

    private static final class Reader {
        private final FetchRig rig;
        private final Model model;
        private final Random random;
        private final long[] positions = new long[PARTITIONS];
        private final Set<Integer> moved = new HashSet<>();
        private SimConnection connection;
        private boolean unread;
        private long[] startsWhenAsked;
        private int minBytes;
        private int maxBytes;
        private int partitionMaxBytes;

        Reader(FetchRig rig, Model model) {
            this.rig = rig;
            this.model = model;
            random = rig.simulation.random();
            reconnect();
        }

        void reconnect() {
            if (connection != null) {
                connection.close();
            }
            connection = rig.connect(random.nextInt(FetchRig.SHARDS));
            unread = false;
            minBytes = random.nextBoolean() ? 1 : random.nextInt(1500);
            maxBytes = random.nextBoolean() ? 100_000 : 1 + random.nextInt(2000);
            partitionMaxBytes = random.nextBoolean() ? 100_000 : 1 + random.nextInt(1000);
        }

        void poll() {
            if (!connection.isWaiting()) {
                takeResponse();
                ask(500);
            }
        }

        private void ask(int maxWaitMillis) {
            FetchPartition[] partitions = IntStream.range(0, PARTITIONS)
                    .filter(index -> !connection.hasSession() || moved.contains(index))
                    .mapToObj(index -> Requests.at(index, positions[index]).setPartitionMaxBytes(partitionMaxBytes))
                    .toArray(FetchPartition[]::new);
            moved.clear();
            unread = true;
            startsWhenAsked = model.starts.clone();
            connection.startInSession(rig.requests()
                    .fetch(partitions)
                    .setMinBytes(minBytes)
                    .setMaxBytes(maxBytes)
                    .setMaxWaitMs(maxWaitMillis));
        }

        /** Returns whether the response moved the reader on. */
        private boolean takeResponse() {
            if (!unread) {
                return false;
            }
            unread = false;
            int bytes = 0;
            int batches = 0;
            for (var partition : Requests.partitionsOf(connection.response())) {
                int index = partition.partitionIndex();
                if (partition.errorCode() != 0) {
                    assertThat(Errors.forCode(partition.errorCode())).isEqualTo(Errors.OFFSET_OUT_OF_RANGE);
                    assertThat(positions[index]).isLessThan(model.starts[index]);
                    positions[index] = model.starts[index];
                    moved.add(index);
                }
                for (Batches.Stored record : Requests.recordsOf(partition)) {
                    assertThat(record.offset())
                            .isEqualTo(positions[index])
                            .isGreaterThanOrEqualTo(startsWhenAsked[index]);
                    assertThat(record.value()).isEqualTo(model.values.get(index).get(positions[index]++));
                    moved.add(index);
                    batches++;
                }
                bytes += partition.records().sizeInBytes();
            }
            assertThat(bytes <= maxBytes || batches == 1)
                    .as("within the limit, or a single batch")
                    .isTrue();
            return !moved.isEmpty();
        }

        void assertNoWakeUpWasMissed() {
            if (connection.isWaiting()) {
                long available = 0;
                for (int index = 0; index < PARTITIONS; index++) {
                    assertThat(positions[index]).as("a parked offset").isGreaterThanOrEqualTo(model.starts[index]);
                    available += Math.min(partitionMaxBytes, model.bytesFrom(index, positions[index]));
                }
                assertThat(available).as("bytes there for a parked fetch").isLessThan(Math.min(minBytes, maxBytes));
            }
        }

        void drain() {
            takeResponse();
            do {
                ask(0);
                rig.simulation.settle();
            } while (takeResponse());
            for (int index = 0; index < PARTITIONS; index++) {
                assertThat(positions[index]).isEqualTo(rig.log(index).endOffset());
            }
        }
    }
}
