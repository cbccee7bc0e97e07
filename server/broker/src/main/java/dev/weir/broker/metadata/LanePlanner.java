package dev.weir.broker.metadata;

import dev.weir.broker.catalog.CoordinatorSlots;
import dev.weir.broker.metadata.LaneRecord.Role;
import dev.weir.log.LaneId;
import dev.weir.log.ProposalOutcome;
import dev.weir.log.table.StateTable;
import dev.weir.log.table.TableChange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Founds the lane layout, and adds data lanes when the node has more shards than before. It removes none. */
final class LanePlanner {
    private static final Logger LOG = LoggerFactory.getLogger(LanePlanner.class);
    static final int SHARDS_PER_COORDINATOR_LANE = 4;

    private final int nodeId;
    private final List<LaneRecord> lanes;
    private final List<TableChange> changes = new ArrayList<>();
    private List<LaneId> laneOfSlot;

    private LanePlanner(StoredMetadata stored, int nodeId) {
        this.nodeId = nodeId;
        this.lanes = new ArrayList<>(stored.lanes);
        this.laneOfSlot = stored.laneOfSlot;
    }

    /** Writes nothing if the stored layout will do. */
    static CompletableFuture<LaneLayout> layOut(StateTable table, StoredMetadata stored, int nodeId, int shards) {
        LanePlanner planner = new LanePlanner(stored, nodeId);
        LaneLayout before = planner.layout();
        boolean founding = stored.lanes.isEmpty();
        if (founding) {
            planner.createInitialLanes(Math.max(1, shards / SHARDS_PER_COORDINATOR_LANE));
        }
        planner.add(Role.DATA, shards - before.dataLanes().size());
        if (planner.changes.isEmpty()) {
            return CompletableFuture.completedFuture(before);
        }
        CompletableFuture<LaneLayout> laidOut = new CompletableFuture<>();
        table.write(planner.changes, outcome -> {
            if (outcome == ProposalOutcome.APPLIED) {
                laidOut.complete(planner.layout());
            } else if (outcome == ProposalOutcome.DISK_FULL && !founding) {
                LOG.warn(
                        "The disk is full, so {} shards share {} data lanes until a later start",
                        shards,
                        before.dataLanes().size());
                laidOut.complete(before);
            } else {
                laidOut.completeExceptionally(new IOException("The lane layout cannot be stored. "
                        + MetadataErrors.of(outcome).message()));
            }
        });
        return laidOut;
    }

    /** The records of a layout that was founded with this many lanes of each role. */
    static List<TableChange> recordsOf(int coordinatorLanes, int dataLanes, int nodeId) {
        LanePlanner planner = new LanePlanner(new StoredMetadata(), nodeId);
        planner.createInitialLanes(coordinatorLanes);
        planner.add(Role.DATA, dataLanes);
        return planner.changes;
    }

    private void createInitialLanes(int coordinatorLanes) {
        add(Role.METADATA, 1);
        add(Role.COORDINATOR, coordinatorLanes);
        List<LaneId> coordinators = withRole(Role.COORDINATOR);
        laneOfSlot = IntStream.range(0, CoordinatorSlots.COUNT)
                .mapToObj(slot -> coordinators.get(slot % coordinators.size()))
                .toList();
        changes.add(MetadataRecords.putSlotMap(laneOfSlot));
    }

    private void add(Role role, int count) {
        for (int i = 0; i < count; i++) {
            LaneId id = lanes.isEmpty()
                    ? LaneId.METADATA
                    : new LaneId(lanes.get(lanes.size() - 1).id().number() + 1);
            LaneRecord lane = new LaneRecord(id, role, 1, List.of(nodeId), false, 0);
            lanes.add(lane);
            changes.add(MetadataRecords.putLane(lane));
        }
    }

    private LaneLayout layout() {
        return new LaneLayout(withRole(Role.DATA), withRole(Role.COORDINATOR), laneOfSlot);
    }

    private List<LaneId> withRole(Role role) {
        return lanes.stream()
                .filter(lane -> lane.role() == role)
                .map(LaneRecord::id)
                .toList();
    }
}
