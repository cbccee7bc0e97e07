package dev.weir.log.lane;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.ProposalOutcome;
import dev.weir.log.partition.AppendResult;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.sim.Batches;
import dev.weir.log.sim.FakeDisk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.apache.kafka.common.record.internal.CompressionType;
import org.apache.kafka.common.record.internal.SimpleRecord;

/**
 * Seeded schedules of appends, deletes and table writes, cut short anywhere by power loss, {@code kill -9} and a full or hung
 * disk, also during recovery. No acknowledged record is lost, none is stored twice, and no deleted record comes back.
 */
class PowerLossTest {
    private static final int PARTITIONS = 3;

    @Property(tries = 100, shrinking = ShrinkingMode.OFF)
    void whatWasAcknowledgedHoldsThroughAnyCrash(@ForAll long seed) throws IOException {
        new Run(seed).play();
    }

    private static final class Run {
        private final LaneRig rig;
        private final Random random;
        private final List<PartitionModel> models =
                Stream.generate(PartitionModel::new).limit(PARTITIONS).toList();
        private final Retrying[] producers = new Retrying[PARTITIONS];
        private final Map<String, Integer> acknowledgedTable = new HashMap<>();
        private final double cachingShare;
        private int unique;

        Run(long seed) {
            rig = new LaneRig(seed);
            random = rig.simulation.random();
            cachingShare = List.of(0.0, 0.5, 1.0).get(random.nextInt(3));
            Arrays.setAll(producers, Retrying::new);
        }

        void play() throws IOException {
            rig.open();
            rig.update(new TopicUpdate(1, LaneRig.TOPIC, List.of(0, 1, 2), LaneRig.SMALL_SEGMENTS));
            for (int life = 0; life < 6; life++) {
                int epoch = rig.lane.leaderEpoch();
                rig.disk.dieAfter(random.nextInt(500));
                try {
                    for (int left = random.nextInt(900); left > 0; left--) {
                        act();
                    }
                } catch (FakeDisk.ProcessDied expected) {
                    // The crash below takes over from here.
                }
                crashAndRecover();
                assertThat(rig.lane.leaderEpoch()).isGreaterThan(epoch);
                check();
            }
            comeToRest();
        }

        private void act() throws IOException {
            int partition = random.nextInt(PARTITIONS);
            int choice = random.nextInt(1000);
            if (choice < 170) {
                append(partition);
            } else if (choice < 220) {
                producers[partition].send();
            } else if (choice < 235) {
                delete(partition);
            } else if (choice < 255) {
                writeTable("key" + partition);
            } else if (choice < 270) {
                rig.simulation.skip(random.nextInt(2500));
            } else if (choice < 274) {
                rig.disk.limitTo(random.nextBoolean() ? rig.disk.usedBytes() + random.nextInt(3000) : Long.MAX_VALUE);
            } else if (choice < 276) {
                check();
            } else if (choice < 286) {
                rig.simulation.hangDisk(random.nextInt(4) == 0);
            } else {
                rig.simulation.step();
            }
            assertThat(rig.lane.isOnline()).isTrue();
        }

        private List<SimpleRecord> newRecords(int partition) {
            List<SimpleRecord> records = new ArrayList<>();
            for (int left = 1 + random.nextInt(4); left > 0; left--) {
                int padding = random.nextInt(20) == 0 ? 3000 : random.nextInt(150);
                records.add(Batches.record(random.nextInt(1000), unique++ + "x".repeat(padding)));
            }
            models.get(partition).sent(records);
            return records;
        }

        private void append(int partition) {
            List<SimpleRecord> records = newRecords(partition);
            boolean caching = random.nextDouble() < cachingShare;
            CompressionType codec = random.nextInt(8) == 0 ? CompressionType.GZIP : CompressionType.NONE;
            rig.onLoop(() ->
                    rig.lane.append(LaneRig.request(partition, Batches.of(codec, records), caching), result -> {
                        if (result.status() == AppendResult.Status.APPENDED) {
                            models.get(partition).acknowledged(result.baseOffset(), records, !caching);
                        } else {
                            assertThat(result.status()).isEqualTo(AppendResult.Status.DISK_FULL);
                            models.get(partition).refused(records);
                        }
                    }));
        }

        private void delete(int partition) {
            PartitionLog log = rig.partition(partition);
            long offset = random.nextInt(4) == 0 ? log.endOffset() : random.nextLong(log.endOffset() + 1);
            models.get(partition).deleteAsked(offset);
            rig.onLoop(() -> rig.lane.advanceStart(log, offset, outcome -> {
                if (outcome == ProposalOutcome.APPLIED) {
                    models.get(partition).deleteAcknowledged(offset);
                }
            }));
        }

        private void writeTable(String key) {
            int value = unique++;
            rig.onLoop(() -> rig.lane.write(LaneRig.put(key, Integer.toString(value)), outcome -> {
                if (outcome == ProposalOutcome.APPLIED) {
                    acknowledgedTable.put(key, value);
                }
            }));
        }

        private void crashAndRecover() throws IOException {
            boolean powerWasLost = rig.crashAndRecover();
            for (int partition = 0; partition < PARTITIONS; partition++) {
                producers[partition].inFlight = false;
                if (powerWasLost) {
                    models.get(partition).lostPower(rig.partition(partition));
                }
            }
        }

        private void check() throws IOException {
            for (int index = 0; index < PARTITIONS; index++) {
                PartitionLog partition = rig.partition(index);
                models.get(index).check(partition, rig.readAll(partition));
            }
            Map<String, String> table = rig.table();
            acknowledgedTable.forEach(
                    (key, value) -> assertThat(Integer.valueOf(table.get(key))).isGreaterThanOrEqualTo(value));
        }

        /** Once everything is deleted, no segment file is left, and a clean stop leaves no file open. */
        private void comeToRest() {
            for (int partition = 0; partition < PARTITIONS; partition++) {
                assertThat(rig.advanceStart(partition, rig.partition(partition).endOffset()))
                        .isEqualTo(ProposalOutcome.APPLIED);
            }
            rig.simulation.advance(10_000);
            assertThat(rig.disk.files(".log")).isEmpty();
            assertThat(rig.disk.files(".index")).isEmpty();
            assertThat(rig.disk.files(".refs")).isEmpty();
            assertThat(rig.disk.files(".shared")).allMatch(rig.disk::hasOtherName);
            assertThat(rig.<Boolean>await(done -> rig.lane.close(() -> done.accept(true))))
                    .isTrue();
            assertThat(rig.disk.openFiles()).isZero();
        }

        /** An idempotent producer, which sends a batch until it is acknowledged, across crashes too. */
        private final class Retrying {
            private final int partition;
            private int sequence;
            private List<SimpleRecord> unacknowledged;
            boolean inFlight;

            Retrying(int partition) {
                this.partition = partition;
            }

            void send() {
                if (inFlight) {
                    return;
                }
                inFlight = true;
                unacknowledged = unacknowledged != null ? unacknowledged : newRecords(partition);
                ByteBuffer batch = Batches.idempotent(CompressionType.NONE, 7, 0, sequence, unacknowledged);
                rig.onLoop(() -> rig.lane.append(LaneRig.request(partition, batch, false), this::answered));
            }

            private void answered(AppendResult result) {
                inFlight = false;
                if (result.status() != AppendResult.Status.DISK_FULL) {
                    assertThat(result.status()).isIn(AppendResult.Status.APPENDED, AppendResult.Status.DUPLICATE);
                    models.get(partition).acknowledged(result.baseOffset(), unacknowledged, true);
                    sequence += unacknowledged.size();
                    unacknowledged = null;
                }
            }
        }
    }
}
