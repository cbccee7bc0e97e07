package dev.weir.broker.audit;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.metadata.MetadataRepair;
import dev.weir.broker.stored.CoordinatorRecordTypes;
import dev.weir.log.LaneId;
import dev.weir.log.RaftVoters;
import dev.weir.log.TopicId;
import dev.weir.log.disk.DataDirectory;
import dev.weir.log.disk.DryRunDisk;
import dev.weir.log.disk.LocalDisk;
import dev.weir.log.lane.LaneFiles;
import dev.weir.log.lane.LaneRepair;
import dev.weir.log.partition.OffsetLoss;
import dev.weir.log.table.TableChange;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans and carries out the repair of a stopped node's data directory, and keeps a node from starting meanwhile. Blocks. */
public final class StorageRepair implements Closeable {
    private final DataDirectory directory;
    private final long nowMillis;

    private StorageRepair(DataDirectory directory, long nowMillis) {
        this.directory = directory;
        this.nowMillis = nowMillis;
    }

    /** Throws if the directory is in use, or is none of Weir's. One that is opened only to plan may be read-only. */
    public static StorageRepair open(Path dataDir, boolean onlyToPlan, long nowMillis) throws IOException {
        DataDirectory directory = DataDirectory.openToRead(dataDir);
        if (!onlyToPlan) {
            directory.close();
            directory = DataDirectory.open(dataDir, directory.nodeId());
        }
        return new StorageRepair(directory, nowMillis);
    }

    /** Changes nothing. */
    public RepairPlan plan(LongConsumer onRead) throws IOException {
        StorageAudit audit = StorageAudit.of(directory, onRead);
        try (Pass pass = new Pass(Set.of())) {
            return pass.run(
                    audit.lanes().stream()
                            .filter(lane -> !lane.problems().isEmpty())
                            .map(lane -> new LaneId(lane.lane()))
                            .toList(),
                    audit.problems());
        }
    }

    /** Returns the directory, of this name, in which the damaged files are kept. */
    public Path execute(RepairPlan plan, String name) throws IOException {
        directory.markUsed();
        Path kept = directory.path().resolve("damaged").resolve(name);
        try (Pass pass = new Pass(plan.lanes())) {
            pass.run(plan.lanes().stream().map(LaneId::new).toList(), plan.damage());
            // A lane that has lost entries shows it until it is committed, so what follows from that goes first.
            for (LaneId id : pass.changed.stream()
                    .sorted(Comparator.comparing(pass::hasLostTableEntries))
                    .toList()) {
                pass.lane(id).commit(kept.resolve(directory.path().relativize(directory.directoryOf(id))));
            }
        }
        return kept;
    }

    @Override
    public void close() throws IOException {
        directory.close();
    }

    private final class Pass implements AutoCloseable {
        private final Set<Integer> forReal;
        private final Map<LaneId, LaneRepair> lanes = new TreeMap<>(Comparator.comparingInt(LaneId::number));
        private final Set<LaneId> changed = new TreeSet<>(Comparator.comparingInt(LaneId::number));
        private final List<String> consequences = new ArrayList<>();
        private @Nullable MetadataRepair metadata;

        Pass(Set<Integer> forReal) {
            this.forReal = forReal;
        }

        private LaneRepair lane(LaneId id) throws IOException {
            LaneRepair lane = lanes.get(id);
            if (lane == null) {
                lane = new LaneRepair(
                        forReal.contains(id.number()) ? new LocalDisk() : new DryRunDisk(),
                        directory.path(),
                        directory.nodeId(),
                        id,
                        new LaneFiles(directory.directoryOf(id)),
                        id.equals(LaneId.METADATA) ? Set.of() : metadata().partitionsIn(id),
                        nowMillis);
                lanes.put(id, lane);
            }
            return lane;
        }

        private MetadataRepair metadata() throws IOException {
            if (metadata == null) {
                metadata = new MetadataRepair(lane(LaneId.METADATA));
            }
            return metadata;
        }

        RepairPlan run(List<LaneId> damaged, List<String> damage) throws IOException {
            Set<Integer> leftToCluster = new TreeSet<>();
            for (LaneId id : damaged) {
                if (isOnlyCopy(id)) {
                    changed.add(id);
                } else {
                    leftToCluster.add(id.number());
                }
            }
            if (changed.contains(LaneId.METADATA) && lane(LaneId.METADATA).lostUnknownEntries()) {
                rebuildMetadata();
            }
            if (changed.stream().filter(metadata()::isCoordinator).anyMatch(this::hasLostTableEntries)) {
                forgetTransactions();
            }
            for (LaneId id : changed) {
                LaneRepair lane = lane(id);
                if (lane.lostUnknownEntries() && !lane.partitions().isEmpty()) {
                    consequences.add(
                            "The journal of " + id
                                    + " has lost entries. Records that were deleted lately may be back. Check the groups that read its partitions, since a committed offset may now lie too far ahead.");
                    if (!directory.isClustered()) {
                        lane.keepOnly(metadata().partitionsIn(id));
                    }
                }
                lane.repairSegments();
                if (lane.disownsStore()) {
                    consequences.add("The object store may have records that " + id
                            + " has lost. So that lane changes nothing there until you run 'weir storage take-over'.");
                }
            }
            return new RepairPlan(
                    damage,
                    losses(),
                    List.copyOf(consequences),
                    changed.stream().map(LaneId::number).collect(Collectors.toSet()),
                    leftToCluster);
        }

        private boolean hasLostTableEntries(LaneId id) {
            LaneRepair lane = requireNonNull(lanes.get(id));
            return lane.lostUnknownEntries() && lane.partitions().isEmpty();
        }

        /** Going on alone with a lane that others hold would fork it. */
        private boolean isOnlyCopy(LaneId id) throws IOException {
            RaftVoters members = lane(id).members();
            return !directory.isClustered()
                    || (Stream.concat(members.voters().stream(), members.former().stream())
                                    .allMatch(member -> member.node() == directory.nodeId())
                            && metadata().isOnlyOn(id, directory.nodeId()));
        }

        private Map<LaneId, LaneRepair> allButMetadata() throws IOException {
            Map<LaneId, LaneRepair> all = new LinkedHashMap<>();
            for (int number : StorageAudit.lanesIn(directory)) {
                if (number != LaneId.METADATA.number()) {
                    all.put(new LaneId(number), lane(new LaneId(number)));
                }
            }
            return all;
        }

        private void rebuildMetadata() throws IOException {
            consequences.add(
                    "The metadata has lost entries. Recent changes to topics, settings, users, ACLs and quotas may be undone, so check them.");
            Set<TopicId> known = metadata().topicNames().keySet();
            lane(LaneId.METADATA).write(metadata().changesToMatch(allButMetadata(), directory.nodeId()));
            metadata = null;
            metadata().topicNames().entrySet().stream()
                    .filter(topic -> !known.contains(topic.getKey()))
                    .map(Map.Entry::getValue)
                    .sorted()
                    .forEach(name ->
                            consequences.add("A topic has lost its name and settings, and is now '" + name + "'."));
        }

        /** A coordinator that has fallen behind its partitions would be fenced by them, or leave transactions open for ever. */
        private void forgetTransactions() throws IOException {
            consequences.add(
                    "Groups and transactions have lost entries. Committed offsets may be earlier ones or gone, and open transactions are aborted. Restart transactional producers.");
            for (Map.Entry<LaneId, LaneRepair> lane : allButMetadata().entrySet()) {
                List<TableChange> removals = new ArrayList<>();
                lane.getValue().forEachTableEntry((key, value) -> {
                    if (key[0] == CoordinatorRecordTypes.TRANSACTIONAL_ID
                            || key[0] == CoordinatorRecordTypes.PENDING_OFFSET) {
                        removals.add(TableChange.remove(key));
                    }
                });
                lane.getValue().write(removals);
                lane.getValue().abortOpenTransactions();
                if (!removals.isEmpty() || !lane.getValue().losses().isEmpty()) {
                    changed.add(lane.getKey());
                }
            }
        }

        private List<RepairPlan.Loss> losses() throws IOException {
            Map<TopicId, String> names = metadata().topicNames();
            return changed.stream()
                    .flatMap(id -> requireNonNull(lanes.get(id)).losses().stream())
                    .map(loss -> new RepairPlan.Loss(
                            names.getOrDefault(
                                    loss.partition().topic(),
                                    loss.partition().topic().toString()),
                            loss.partition().index(),
                            loss.fromOffset(),
                            loss.toOffset() == OffsetLoss.UNKNOWN_END ? null : loss.toOffset() - 1,
                            switch (loss.kind()) {
                                case LOST -> "lost";
                                case MAY_BE_LOST -> "may be lost, and later records may have lower offsets";
                                case ABORTED -> "one transaction is aborted";
                            }))
                    .sorted(Comparator.comparing(RepairPlan.Loss::topic)
                            .thenComparingInt(RepairPlan.Loss::partition)
                            .thenComparingLong(RepairPlan.Loss::firstOffset))
                    .toList();
        }

        @Override
        public void close() {
            lanes.values().forEach(LaneRepair::close);
        }
    }
}
