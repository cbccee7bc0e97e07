package dev.weir.cluster.sim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.catalog.Topic;
import dev.weir.cluster.raft.ModelReplica;
import dev.weir.log.PartitionId;
import dev.weir.log.ProposalOutcome;
import dev.weir.log.compaction.CompactionPolicy;
import dev.weir.log.lane.AppendRequest;
import dev.weir.log.lane.Lane;
import dev.weir.log.partition.AppendResult.Status;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.partition.RetentionPolicy;
import dev.weir.log.partition.TierPolicy;
import dev.weir.log.segment.Segment;
import dev.weir.log.sim.Batches;
import dev.weir.log.transaction.ProducerIdentity;
import dev.weir.log.transaction.TransactionDecision;
import dev.weir.log.transaction.TransactionMarker;
import dev.weir.log.transaction.TransactionNumber;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.jspecify.annotations.Nullable;

/**
 * A client of one partition, which writes, transacts and deletes through any lane that claims to serve it, and holds that lane
 * to all that has been acknowledged. It repeats each call until it is answered, as a real client would.
 */
final class Ledger {
    private static final long PLAIN_PRODUCER = 1_000_001;
    private static final long TRANSACTIONAL_PRODUCER = 1_000_002;
    private static final int KEYS = 7;
    private static final int PATIENCE_MILLIS = 30_000;
    private static final CompactionPolicy COMPACTION = new CompactionPolicy(0, 1500, 0, 500, Long.MAX_VALUE);
    private static final TierPolicy TIER = new TierPolicy(true, new RetentionPolicy(1500, -1), false);

    /** Each names its topic. */
    enum Kind {
        PLAIN,
        COMPACTED,
        TIERED
    }

    private final SimCluster cluster;
    private final Kind kind;

    /** The number that each acknowledged offset holds, unless its transaction was aborted. */
    private final NavigableMap<Long, Integer> written = new TreeMap<>();

    private final Set<Long> uncommitted = new HashSet<>();
    private final int[] sequences = new int[2];
    private long transaction = 1;
    private long startOffset;
    private long endOffset;
    private int epoch;
    private int calls;
    private boolean finishing;
    private @Nullable Call call;

    private interface Call {
        /** On the lane's loop. */
        void tryOn(Lane lane, PartitionLog partition, Consumer<Runnable> answered);
    }

    Ledger(SimCluster cluster, Kind kind) {
        this.cluster = cluster;
        this.kind = kind;
        call = nextCall();
        tick();
    }

    private void tick() {
        cluster.after(cluster.random.nextInt(150), this::tick);
        for (SimNode.Run run : cluster.serving()) {
            Topic topic = run.member.catalog().topic(kind.name());
            if (topic != null && cluster.random.nextInt(3) == 0) {
                for (ModelReplica replica : run.store.replicas().values()) {
                    replica.laneReplica().loop().execute(() -> visit(replica, new PartitionId(topic.id(), 0)));
                }
            }
        }
    }

    private void visit(ModelReplica replica, PartitionId id) {
        if (kind == Kind.COMPACTED && cluster.random.nextInt(8) == 0) {
            replica.laneReplica()
                    .compact(topic -> Optional.of(COMPACTION).filter(unused -> topic.equals(id.topic())), 1 << 16);
        } else if (kind == Kind.TIERED && cluster.random.nextInt(4) == 0) {
            replica.laneReplica().tier(topic -> Optional.of(TIER).filter(unused -> topic.equals(id.topic())));
        }
        Lane lane = replica.served();
        PartitionLog partition = lane == null || !lane.mayAnswer() ? null : lane.partition(id);
        if (partition == null) {
            return;
        }
        int shown = partition.leaderEpochIn(lane.leaderEpoch());
        Invariant.EPOCHS_NEVER_FALL.require(
                shown >= epoch, () -> "%s has epoch %d for %s after %d".formatted(lane.id(), shown, kind, epoch));
        epoch = shown;
        Invariant.MOVES_LOSE_NOTHING.require(
                partition.startOffset() >= startOffset && partition.endOffset() >= endOffset,
                () -> "%s serves %s from %d to %d, not from %d to %d"
                        .formatted(
                                lane.id(),
                                kind,
                                partition.startOffset(),
                                partition.endOffset(),
                                startOffset,
                                endOffset));
        int number = calls;
        if (call != null) {
            call.tryOn(lane, partition, effect -> {
                if (number == calls) {
                    effect.run();
                    calls++;
                    call = nextCall();
                }
            });
        }
    }

    private @Nullable Call nextCall() {
        if (finishing) {
            return uncommitted.isEmpty() ? null : end(TransactionDecision.COMMIT);
        }
        int choice = cluster.random.nextInt(40);
        if (choice < 4 && !uncommitted.isEmpty()) {
            return end(choice < 2 ? TransactionDecision.COMMIT : TransactionDecision.ABORT);
        }
        return choice == 4 && kind != Kind.COMPACTED
                ? delete(startOffset + (endOffset - startOffset) / 4)
                : append(choice < 16);
    }

    private Call append(boolean transacts) {
        int number = calls;
        int producer = transacts ? 1 : 0;
        List<SimpleRecord> records = List.of(new SimpleRecord(
                number,
                Integer.toString(number % KEYS).getBytes(UTF_8),
                "%0200d".formatted(number).getBytes(UTF_8)));
        ByteBuffer batch = transacts
                ? Batches.transactional(TRANSACTIONAL_PRODUCER, 0, sequences[producer], records)
                : Batches.idempotent(CompressionType.NONE, PLAIN_PRODUCER, 0, sequences[producer], records);
        TransactionNumber within = transacts ? new TransactionNumber(transaction) : TransactionNumber.NONE;
        return (lane, partition, answered) -> lane.append(
                new AppendRequest(partition.id(), batch, TimestampType.CREATE_TIME, false), within, result -> {
                    if (result.status() == Status.APPENDED || result.status() == Status.DUPLICATE) {
                        answered.accept(() -> {
                            Invariant.MOVES_LOSE_NOTHING.require(
                                    result.baseOffset() >= endOffset, () -> kind + " gave an offset twice: " + result);
                            endOffset = result.baseOffset() + 1;
                            written.put(result.baseOffset(), number);
                            sequences[producer]++;
                            if (transacts) {
                                uncommitted.add(result.baseOffset());
                            }
                        });
                    } else if (number == calls) {
                        Invariant.MOVES_LOSE_NOTHING.require(
                                Set.of(Status.NOT_LEADER, Status.OUTCOME_UNKNOWN, Status.UNKNOWN_PARTITION)
                                        .contains(result.status()),
                                () -> kind + " has forgotten its producer: " + result);
                    }
                });
    }

    private Call end(TransactionDecision decision) {
        var marker = new TransactionMarker(
                new ProducerIdentity(TRANSACTIONAL_PRODUCER, (short) 0),
                new TransactionNumber(transaction),
                decision,
                1);
        return (lane, partition, answered) ->
                lane.endTransaction(marker, List.of(partition.id()), ifApplied(answered, () -> {
                    if (decision == TransactionDecision.ABORT) {
                        written.keySet().removeAll(uncommitted);
                    }
                    uncommitted.clear();
                    transaction++;
                }));
    }

    private Call delete(long offset) {
        return (lane, partition, answered) ->
                lane.advanceStart(partition, offset, ifApplied(answered, () -> startOffset = offset));
    }

    private static Consumer<ProposalOutcome> ifApplied(Consumer<Runnable> answered, Runnable effect) {
        return outcome -> {
            if (outcome == ProposalOutcome.APPLIED) {
                answered.accept(effect);
            }
        };
    }

    /** Call it once the cluster is calm. It reads the partition as a {@code read_committed} consumer would. */
    void finishAndCheck() {
        finishing = true;
        Invariant.CONVERGES.require(
                cluster.runUntil(() -> call == null, PATIENCE_MILLIS), () -> kind + " is not served");
        List<NavigableMap<Long, Integer>> reads = new ArrayList<>();
        for (SimNode.Run run : cluster.serving()) {
            Topic topic = run.member.catalog().topic(kind.name());
            for (ModelReplica replica : run.store.replicas().values()) {
                Lane lane = replica.served();
                if (lane != null) {
                    run.process.runAndWait(
                            lane.loop(),
                            () -> Optional.ofNullable(lane.partition(new PartitionId(topic.id(), 0)))
                                    .map(Ledger::read)
                                    .ifPresent(reads::add));
                }
            }
        }
        NavigableMap<Long, Integer> expected = written.tailMap(startOffset, true);
        assertThat(reads).as("the lanes that serve %s", kind).hasSize(1);
        assertThat(expected).as("what was written to %s", kind).isNotEmpty();
        if (kind == Kind.COMPACTED) {
            assertThat(expected).containsAllEntriesOf(reads.get(0));
            assertThat(latestOf(reads.get(0))).isEqualTo(latestOf(expected));
        } else {
            assertThat(reads.get(0)).as("%s", kind).isEqualTo(expected);
        }
    }

    private static Map<Integer, Integer> latestOf(NavigableMap<Long, Integer> records) {
        return records.values().stream()
                .collect(Collectors.toMap(number -> number % KEYS, number -> number, (earlier, later) -> later));
    }

    private static NavigableMap<Long, Integer> read(PartitionLog partition) {
        assertThat(partition.lastStableOffset()).as("no transaction hangs").isEqualTo(partition.endOffset());
        NavigableMap<Long, Integer> records = new TreeMap<>();
        for (Segment segment : partition.segments()) {
            try {
                segment.snapshot().scan(segment.baseOffset(), () -> false, (batch, appendMillis) -> {
                    if (batch.recordCount() > 0 && !partition.aborted().hides(batch)) {
                        Batches.decode(batch.bytes().slice(batch.start(), batch.sizeInBytes()))
                                .forEach(record -> records.put(record.offset(), Integer.valueOf(record.value())));
                    }
                    return true;
                });
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        }
        return records.tailMap(partition.startOffset(), true);
    }
}
