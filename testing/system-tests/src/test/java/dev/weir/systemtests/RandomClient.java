package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.protocol.Errors;

/** A seeded run of operations on one topic and one group. Each step returns what it did and what came of it. */
final class RandomClient {
    private static final int TIMEOUT_MILLIS = 600_000;

    private final Random random;
    private final WireTopic topic;
    private final List<WireProducer> producers = new ArrayList<>();
    /** Identities that producers once had, from which delayed requests come. */
    private final List<WireProducer> ghosts = new ArrayList<>();

    private int values;

    RandomClient(WireSession session, long seed) {
        random = new Random(seed);
        topic = WireTopic.create(session, "seed-" + seed);
        for (Dialect dialect : List.of(Dialect.ORIGINAL, new Dialect(false, 3), Dialect.VERSION_2, Dialect.VERSION_2)) {
            WireProducer producer = new WireProducer(topic, topic.name() + "-" + producers.size(), dialect);
            assertThat(producer.initialise(TIMEOUT_MILLIS)).isEqualTo(Errors.NONE);
            producers.add(producer);
        }
    }

    String step() {
        int partition = random.nextInt(WireTopic.PARTITIONS);
        int choice = random.nextInt(100);
        String subject = "partition " + partition + ": ";
        if (choice < 50) {
            WireProducer producer = producers.get(random.nextInt(producers.size()));
            return subject + producer.transactionalId + " " + transact(producer, partition) + ", epoch "
                    + producer.epoch;
        }
        return subject + (choice < 65 ? change(partition) : look(partition));
    }

    private String transact(WireProducer producer, int partition) {
        int choice = random.nextInt(100);
        if (choice < 50) {
            return "writes " + producer.write(partition, nextValues());
        } else if (choice < 65) {
            int offset = random.nextInt(1000);
            return "sends offset " + offset + " " + producer.sendOffset(topic.name(), partition, offset);
        } else if (choice < 68) {
            return "produces with no adding " + producer.produce(partition, nextValues());
        } else if (choice < 90) {
            boolean commits = random.nextBoolean();
            WireProducer before = producer.copy();
            String ended = (commits ? "commits " : "aborts ") + producer.end(commits);
            boolean again = random.nextBoolean();
            return random.nextInt(4) > 0 || producer.epoch == before.epoch
                    ? ended
                    : ended + ", then " + again + " " + before.end(again);
        } else if (choice < 95 || ghosts.isEmpty()) {
            ghosts.add(producer.copy());
            return "is taken over " + producer.initialise(TIMEOUT_MILLIS);
        }
        WireProducer ghost = ghosts.get(random.nextInt(ghosts.size()));
        return "waits while " + ghost.transactionalId + " of epoch " + ghost.epoch + " writes "
                + ghost.produce(partition, nextValues()) + " and " + ghost.sendOffset(topic.name(), partition, 0);
    }

    private String change(int partition) {
        int choice = random.nextInt(100);
        if (choice < 45) {
            return "a plain write " + topic.write(partition, nextValues());
        } else if (choice < 70) {
            int offset = random.nextInt(1000);
            return "a plain commit of " + offset + " " + topic.commit(topic.name(), partition, offset);
        }
        long offset = anyOffset(partition);
        return "delete below " + offset + " " + topic.deleteRecords(partition, offset);
    }

    private String look(int partition) {
        IsolationLevel isolation =
                random.nextInt(4) > 0 ? IsolationLevel.READ_COMMITTED : IsolationLevel.READ_UNCOMMITTED;
        int choice = random.nextInt(100);
        if (choice < 45) {
            long offset = Math.max(0, anyOffset(partition));
            var first = topic.fetch(partition, offset, isolation, 1);
            return "%s from %d: start %d, stable %d, end %d, %s"
                    .formatted(
                            isolation,
                            offset,
                            first.logStartOffset(),
                            Math.max(first.logStartOffset(), first.lastStableOffset()),
                            first.highWatermark(),
                            topic.read(partition, offset, isolation, random.nextInt(1000)));
        } else if (choice < 52) {
            return "stable offset " + topic.stableOffset(partition);
        } else if (choice < 70) {
            long timestamp = WireTopic.FIRST_TIMESTAMP + random.nextInt(WireTopic.TIMESTAMP_RANGE);
            return isolation + " offset at " + timestamp + " " + topic.listOffset(partition, timestamp, isolation);
        } else if (choice < 90) {
            return "committed " + topic.committed(topic.name(), partition, false) + ", stably "
                    + topic.committed(topic.name(), partition, true);
        }
        return "producers "
                + producers.stream()
                        .map(producer -> describe(producer, partition))
                        .toList();
    }

    private String describe(WireProducer producer, int partition) {
        var state = producer.describe();
        var written = state.topics().find(topic.name());
        return state.transactionState()
                + (written == null ? Set.of() : new TreeSet<>(written.partitions()))
                + topic.producers(partition).stream()
                        .filter(active -> active.producerId() == producer.id)
                        .map(active ->
                                List.of(active.producerEpoch(), active.lastSequence(), active.currentTxnStartOffset()))
                        .toList();
    }

    /** From just below the start to just past the end. */
    private long anyOffset(int partition) {
        long start = Long.parseLong(topic.listOffset(partition, -2, IsolationLevel.READ_UNCOMMITTED));
        long end = Long.parseLong(topic.listOffset(partition, -1, IsolationLevel.READ_UNCOMMITTED));
        return random.nextLong(start - 1, end + 2);
    }

    private String[] nextValues() {
        return Stream.generate(() -> "v" + values++)
                .limit(1 + random.nextInt(4))
                .toArray(String[]::new);
    }
}
