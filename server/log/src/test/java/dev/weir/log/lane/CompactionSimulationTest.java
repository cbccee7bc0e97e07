package dev.weir.log.lane;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.PartitionId;
import dev.weir.log.ProposalOutcome;
import dev.weir.log.compaction.CompactionPolicy;
import dev.weir.log.partition.AppendResult;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.partition.RetentionPolicy;
import dev.weir.log.segment.RollPolicy;
import dev.weir.log.sim.Batches;
import dev.weir.log.sim.FakeDisk;
import dev.weir.log.transaction.ProducerIdentity;
import dev.weir.log.transaction.TransactionDecision;
import dev.weir.log.transaction.TransactionMarker;
import dev.weir.log.transaction.TransactionNumber;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.MemoryRecords;
import org.apache.kafka.common.record.internal.SimpleRecord;

/**
 * Seeded schedules of keyed appends, transactions, deletes, retention and compaction, cut short anywhere by power loss,
 * {@code kill -9} and a full disk. No key's latest value is lost, none comes back, and lag and look-ups match a scan.
 */
class CompactionSimulationTest {
    private static final int PRODUCERS = 3;

    @Property(tries = 20, shrinking = ShrinkingMode.OFF)
    void compactionRemovesOnlyWhatItMayAndInTheEndAllOfIt(@ForAll long seed) throws Exception {
        new Run(seed).play();
    }

    private static final class Run {
        private final LaneRig rig;
        private final Random random;
        private final KeyedHistory history = new KeyedHistory();
        private final CompactionPolicy policy;
        private final int keys;
        private final int keyBytes;
        private final int[] sequences = new int[PRODUCERS];
        private final long[] endedTransactions = new long[PRODUCERS];
        private int unique;

        /** Notes the one write that is under way, once it is known to have been stored. */
        private Runnable inFlight;

        Run(long seed) {
            rig = new LaneRig(seed);
            random = rig.simulation.random();
            keys = oneOf(3, 20, 200);
            keyBytes = oneOf(0, 200, 100_000);
            policy = new CompactionPolicy(
                    oneOf(0, 0, 1500),
                    oneOf(2000, 20_000),
                    oneOf(0.0, 0.5),
                    oneOf(0, 3000, 30_000),
                    oneOf(5000L, Long.MAX_VALUE));
        }

        @SafeVarargs
        private <T> T oneOf(T... choices) {
            return choices[random.nextInt(choices.length)];
        }

        void play() throws Exception {
            rig.open();
            rig.update(new TopicUpdate(1, LaneRig.TOPIC, List.of(0), new RollPolicy(oneOf(700, 4000, 40_000), 10_000)));
            for (int life = 0; life < 6; life++) {
                rig.disk.dieAfter(random.nextInt(700));
                try {
                    for (int left = random.nextInt(1500); left > 0; left--) {
                        act();
                    }
                } catch (FakeDisk.ProcessDied expected) {
                    // The crash below takes over from here.
                }
                rig.crashAndRecover();
                if (inFlight != null) {
                    answered(log().endOffset() > history.endOffset());
                }
                history.check(rig, log(), policy);
            }
            comeToRest();
        }

        private PartitionLog log() {
            return rig.partition(0);
        }

        private long now() {
            return rig.lane.loop().nowMillis();
        }

        private void act() throws Exception {
            int choice = random.nextInt(1000);
            if (choice < 200 && inFlight == null) {
                append(random.nextInt(-2, PRODUCERS));
            } else if (choice < 270 && inFlight == null) {
                end(random.nextInt(PRODUCERS), oneOf(TransactionDecision.COMMIT, TransactionDecision.ABORT));
            } else if (choice < 940) {
                rig.simulation.step();
            } else if (choice < 965) {
                sweep();
            } else if (choice < 990) {
                rig.simulation.skip(random.nextInt(oneOf(150, 2500)));
            } else if (choice < 992) {
                delete();
            } else if (choice < 995) {
                rig.disk.limitTo(random.nextInt(4) == 0 ? rig.disk.usedBytes() + random.nextInt(3000) : Long.MAX_VALUE);
            } else {
                history.check(rig, log(), policy);
            }
            assertThat(rig.lane.isOnline()).isTrue();
        }

        private void sweep() {
            rig.onLoop(() -> rig.lane.replica().compact(topic -> Optional.of(policy), keyBytes));
        }

        private void delete() {
            PartitionLog log = log();
            long offset = random.nextLong(log.endOffset() + 1);
            var retention = new RetentionPolicy(oneOf(-1, 15_000), oneOf(-1, 3000));
            rig.onLoop(
                    random.nextBoolean()
                            ? () -> rig.lane.advanceStart(log, offset, outcome -> {})
                            : () -> rig.lane.expire(topic -> retention, Long.MAX_VALUE));
        }

        /** A negative producer writes outside any transaction. */
        private void append(int producer) {
            List<SimpleRecord> records = new ArrayList<>();
            for (int left = 1 + random.nextInt(oneOf(2, 12)); left > 0; left--) {
                String value = unique++ + "x".repeat(random.nextInt(100) == 0 ? 20_000 : random.nextInt(60));
                records.add(KeyedHistory.record(
                        now() - random.nextInt(2000),
                        "k" + random.nextInt(keys),
                        random.nextInt(5) == 0 ? null : value));
            }
            CompressionType codec = random.nextBoolean() ? CompressionType.NONE : oneOf(CompressionType.values());
            ByteBuffer batch = producer < 0
                    ? Batches.of(codec, records)
                    : MemoryRecords.withTransactionalRecords(
                                    Compression.of(codec).build(),
                                    producer,
                                    (short) 0,
                                    sequences[producer],
                                    records.toArray(SimpleRecord[]::new))
                            .buffer();
            long sentMillis = now();
            inFlight = () -> {
                history.appended(Math.max(-1, producer), records, sentMillis, now());
                if (producer >= 0) {
                    sequences[producer] += records.size();
                }
            };
            TransactionNumber transaction = producer < 0 ? TransactionNumber.NONE : openTransactionOf(producer);
            rig.onLoop(() -> rig.lane.append(LaneRig.request(0, batch, false), transaction, result -> {
                assertThat(result.status()).isIn(AppendResult.Status.APPENDED, AppendResult.Status.DISK_FULL);
                answered(result.status() == AppendResult.Status.APPENDED);
            }));
        }

        private TransactionNumber openTransactionOf(int producer) {
            return new TransactionNumber(endedTransactions[producer] + 1);
        }

        private void end(int producer, TransactionDecision decision) {
            var marker = new TransactionMarker(
                    new ProducerIdentity(producer, (short) 0), openTransactionOf(producer), decision, 0);
            long sentMillis = now();
            inFlight = () -> {
                history.ended(producer, decision, sentMillis);
                endedTransactions[producer]++;
            };
            rig.onLoop(() -> rig.lane.endTransaction(
                    marker,
                    List.of(new PartitionId(LaneRig.TOPIC, 0)),
                    outcome -> answered(outcome == ProposalOutcome.APPLIED)));
        }

        private void answered(boolean stored) {
            if (stored) {
                inFlight.run();
            }
            inFlight = null;
        }

        private void comeToRest() throws Exception {
            for (int producer = 0; producer < PRODUCERS; producer++) {
                end(producer, TransactionDecision.ABORT);
                rig.simulation.settle();
            }
            for (int sweeps = 0; sweeps < 2; sweeps++) {
                rig.simulation.advance(31_000);
                sweep();
                rig.simulation.settle();
            }
            assertThat(history.check(rig, log(), policy)).isEqualTo(history.liveOffsets(log()));
            assertThat(log().aborted().size()).isZero();
            assertNoOtherFiles();
        }

        private void assertNoOtherFiles() throws IOException {
            assertThat(rig.disk.files(".log")).hasSameSizeAs(log().segments());
            assertThat(rig.disk.files(".index")).hasSameSizeAs(log().segments());
            rig.<Boolean>await(done -> rig.lane.close(() -> done.accept(true)));
            rig.open();
            assertThat(rig.disk.files(".log")).hasSameSizeAs(log().segments());
        }
    }
}
