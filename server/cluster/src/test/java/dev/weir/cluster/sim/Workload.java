package dev.weir.cluster.sim;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.cluster.raft.ModelFiles;
import dev.weir.log.LaneId;
import dev.weir.log.ProposalOutcome;
import dev.weir.log.lane.Lane;
import dev.weir.log.table.TableChange;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A client that writes to the lanes in use, wherever some node says that they are led. */
final class Workload {
    private static final int MAX_GAP_MILLIS = 200;

    private final SimCluster cluster;
    private int nextKey;
    private int acknowledged;

    Workload(SimCluster cluster) {
        this.cluster = cluster;
        write();
    }

    int acknowledged() {
        return acknowledged;
    }

    /** Call it on the lane's loop. */
    static Set<Integer> keysIn(Lane lane) {
        Set<Integer> keys = new HashSet<>();
        lane.forEach((key, value) -> {
            // The others are the lane's own, for the object store.
            if (Character.isDigit(key[0])) {
                keys.add(Integer.valueOf(new String(key, UTF_8)));
            }
        });
        return keys;
    }

    private void write() {
        cluster.after(cluster.random.nextInt(MAX_GAP_MILLIS), this::write);
        List<SimNode.Run> serving = cluster.serving();
        if (serving.isEmpty()) {
            return;
        }
        SimNode.Run asked = cluster.anyOf(serving);
        LaneId id = cluster.anyOf(Stream.concat(
                        asked.services().laneOfSlot().stream(),
                        asked.member.catalog().topics().stream().flatMap(topic -> topic.lanes().stream()))
                .distinct()
                .sorted(Comparator.comparingInt(LaneId::number))
                .toList());
        SimNode leader = cluster.nodes.get(asked.view().lane(id).leader());
        Lane lane = leader == null || leader.run() == null ? null : leader.run().served(id);
        if (lane != null) {
            write(lane, leader.disk.get(id), nextKey++);
        }
    }

    private void write(Lane lane, ModelFiles files, int key) {
        TableChange put = TableChange.put(Integer.toString(key).getBytes(UTF_8), new byte[0]);
        lane.loop()
                .execute(() -> lane.write(List.of(put), outcome -> {
                    if (outcome == ProposalOutcome.APPLIED) {
                        acknowledged++;
                        cluster.safety.acknowledged(
                                lane.id(),
                                files.entry((int)
                                        lane.replica().journalPosition().index().value()),
                                key);
                    }
                }));
    }
}
