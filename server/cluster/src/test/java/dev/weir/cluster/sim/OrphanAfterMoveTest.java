package dev.weir.cluster.sim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.catalog.Topic;
import dev.weir.cluster.raft.ModelReplica;
import dev.weir.log.LaneId;
import dev.weir.log.PartitionId;
import dev.weir.log.ProposalOutcome;
import dev.weir.log.lane.AppendRequest;
import dev.weir.log.lane.Lane;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.sim.Batches;
import dev.weir.log.transaction.TransactionNumber;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import org.apache.kafka.common.record.TimestampType;
import org.apache.kafka.common.record.internal.SimpleRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A recovery may leave a transaction that no coordinator knows in a partition that is on its way to a lane which has been checked already. */
class OrphanAfterMoveTest {
    private static final String TOPIC = "moving";

    private SimCluster cluster;
    private long producers;

    @Test
    void aTransactionThatNoCoordinatorKnowsIsAbortedInTheLaneWhereItArrives(@TempDir Path directory)
            throws IOException {
        try (SimCluster simulated = new SimCluster(1, directory)) {
            cluster = simulated;
            Operator operator = new Operator(cluster, new FaultInjector(cluster));
            operator.found(3);
            operator.loseMajority();
            operator.createTopic(TOPIC, 1, 3);
            operator.awaitConvergence();
            cluster.serving().forEach(this::takeMarkers);
            cluster.runFor(1000);

            visitPartition(this::appendOrphan);
            cluster.runFor(2000);
            assertThat(hasOpenTransaction())
                    .as("nothing but a move has it checked again")
                    .isTrue();

            List<Integer> nodes = new ArrayList<>(cluster.members);
            for (int replicas : List.of(1, 2, 3)) {
                Collections.rotate(nodes, 1);
                LaneId source = topic().lanes().get(0);
                operator.moveCalmly(topic(), List.copyOf(nodes.subList(0, replicas)));
                // Up to the moment when the partition is frozen, so that only its new lane can abort the last ones.
                long deadline = cluster.simulation.elapsedMillis() + 30_000;
                while (topic().lanes().get(0).equals(source) && cluster.simulation.elapsedMillis() < deadline) {
                    visitPartition((lane, partition) -> {
                        if (lane.id().equals(source)) {
                            appendOrphan(lane, partition);
                        }
                    });
                    cluster.runFor(40);
                }
                assertThat(topic().lanes()).doesNotContain(source);
                cluster.runFor(3000);

                assertThat(hasOpenTransaction())
                        .as("after the move to %d replicas", replicas)
                        .isFalse();
            }
        }
    }

    /** A simulated node has no broker, which would otherwise take them to its lanes. */
    private void takeMarkers(SimNode.Run run) {
        run.services().laneAccess().markerSender((marker, participants, done) -> {
            Lane lane = run.served(run.member.catalog().topic(TOPIC).lanes().get(0));
            if (lane == null) {
                done.accept(false);
            } else {
                lane.loop()
                        .execute(() -> lane.endTransaction(
                                marker,
                                List.copyOf(participants.partitions()),
                                outcome -> done.accept(outcome == ProposalOutcome.APPLIED)));
            }
        });
    }

    private Topic topic() {
        return cluster.serving().get(0).member.catalog().topic(TOPIC);
    }

    private void appendOrphan(Lane lane, PartitionLog partition) {
        var batch = Batches.transactional(++producers, 0, 0, List.of(new SimpleRecord("orphan".getBytes(UTF_8))));
        lane.append(
                new AppendRequest(partition.id(), batch, TimestampType.CREATE_TIME, false),
                new TransactionNumber(1),
                result -> {});
    }

    private boolean hasOpenTransaction() {
        List<Boolean> open = new ArrayList<>();
        visitPartition((lane, partition) -> open.add(partition.lastStableOffset() < partition.endOffset()));
        assertThat(open).as("the lanes that serve it").hasSize(1);
        return open.get(0);
    }

    private void visitPartition(BiConsumer<Lane, PartitionLog> visitor) {
        PartitionId id = new PartitionId(topic().id(), 0);
        for (SimNode.Run run : cluster.serving()) {
            for (ModelReplica replica : List.copyOf(run.store.replicas().values())) {
                Lane lane = replica.served();
                if (lane != null) {
                    run.process.runAndWait(lane.loop(), () -> {
                        PartitionLog partition = lane.partition(id);
                        if (partition != null) {
                            visitor.accept(lane, partition);
                        }
                    });
                }
            }
        }
    }
}
