package dev.weir.broker.metadata;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.catalog.TopicMoves;
import dev.weir.broker.catalog.TopicMoves.Move;
import dev.weir.log.LaneId;
import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;

/** Begins, ends or cancels the moves of some of a topic's partitions. This is the one place where a move is decided. */
public final class MovePartitions extends TopicChange {
    private final TopicId topic;
    private final Function<Draft, ApiError> edit;
    private final Needs needs;

    private interface Needs {
        LaneNeeds of(Topic current, Catalog catalog, ClusterLayout layout);
    }

    private MovePartitions(TopicId topic, Function<Draft, ApiError> edit, Needs needs) {
        this.topic = topic;
        this.edit = edit;
        this.needs = needs;
    }

    private MovePartitions(TopicId topic, Function<Draft, ApiError> edit) {
        this(topic, edit, (current, catalog, layout) -> LaneNeeds.NONE);
    }

    /** Takes the nodes of some partitions that exist, by index. An empty list cancels a move. */
    public static MovePartitions toNodes(TopicId topic, Map<Integer, List<Integer>> assignments) {
        Function<Draft, ApiError> edit = draft -> {
            for (Map.Entry<Integer, List<Integer>> assigned : assignments.entrySet()) {
                LaneId lane = draft.lanes.get(assigned.getKey());
                List<Integer> nodeIds = assigned.getValue();
                LaneId target = nodeIds.isEmpty() || draft.choice.layout().isOn(lane, nodeIds)
                        ? lane
                        : draft.choice.pinnedTo(nodeIds);
                if (target == null) {
                    return LaneChoice.noLaneOn(nodeIds);
                }
                draft.send(assigned.getKey(), target);
            }
            return ApiError.NONE;
        };
        return new MovePartitions(
                topic, edit, (current, catalog, layout) -> needsOf(assignments, current, catalog, layout));
    }

    private static LaneNeeds needsOf(
            Map<Integer, List<Integer>> assignments, Topic topic, Catalog catalog, ClusterLayout layout) {
        Map<LaneId, Set<List<Integer>>> wanted = new LinkedHashMap<>();
        for (int index = 0; index < topic.lanes().size(); index++) {
            wanted.computeIfAbsent(topic.lanes().get(index), unused -> new LinkedHashSet<>())
                    .add(assignments.getOrDefault(index, List.of()));
        }
        var needs = new LaneNeeds(Set.of(), new LinkedHashSet<>(), new LinkedHashMap<>());
        wanted.forEach((id, lists) -> lists.stream()
                .filter(nodeIds -> !nodeIds.isEmpty() && !layout.isOn(id, nodeIds))
                .forEach(nodeIds -> {
                    LaneRecord lane = layout.lane(id);
                    if (lists.size() == 1
                            && lane != null
                            && lane.isOnInAnyOrder(nodeIds)
                            && holdsNothingElse(id, topic, catalog)) {
                        needs.reorders().put(id, nodeIds);
                    } else {
                        needs.replicaLists().add(nodeIds);
                    }
                }));
        return needs;
    }

    private static boolean holdsNothingElse(LaneId lane, Topic topic, Catalog catalog) {
        return catalog.topics().stream()
                .noneMatch(other ->
                        (!other.id().equals(topic.id()) && other.lanes().contains(lane))
                                || other.moves().underWay().values().stream()
                                        .anyMatch(move -> move.target().equals(lane)));
    }

    /** For a plan, which is dropped if the topic's partitions are no longer where it found them. */
    public static MovePartitions toLanes(Topic planned, Map<Integer, LaneId> targets) {
        return new MovePartitions(planned.id(), draft -> {
            if (!draft.lanes.equals(planned.lanes())
                    || !draft.underWay.isEmpty()
                    || !targets.values().stream().allMatch(draft.choice::takesPartitions)) {
                return new ApiError(
                        Errors.REASSIGNMENT_IN_PROGRESS,
                        "Topic '%s' has changed since it was planned for.".formatted(planned.name()));
            }
            targets.forEach(draft::send);
            return ApiError.NONE;
        });
    }

    /** Sends the partitions that have another number of replicas to lanes that have this one, rounded as for a new topic. */
    public static MovePartitions toFactor(TopicId topic, int asked) {
        Function<Draft, ApiError> edit = draft -> {
            int nodes = draft.choice.nodes();
            if (asked < 1 || asked > nodes) {
                return new ApiError(
                        Errors.INVALID_REPLICATION_FACTOR,
                        "A replication factor of %d is not possible with %d node(s).".formatted(asked, nodes));
            }
            int factor = CreateTopic.roundedUp(asked, nodes);
            ApiError error = draft.batch.checkRoomFor(0, factor, List.of());
            if (error.isSuccess()) {
                Predicate<LaneId> stays = lane -> draft.choice.factorOf(lane) == factor;
                List<LaneId> staying = draft.lanes.stream().filter(stays).toList();
                Iterator<LaneId> targets = draft.batch
                        .placePartitions(staying, draft.lanes.size(), factor, List.of())
                        .listIterator(staying.size());
                for (int index = 0; index < draft.lanes.size(); index++) {
                    Move move = draft.underWay.get(index);
                    LaneId target = stays.test(draft.lanes.get(index)) ? draft.lanes.get(index) : targets.next();
                    if (move == null || !stays.test(move.target())) {
                        draft.send(index, target);
                    }
                }
            }
            return error;
        };
        return new MovePartitions(
                topic,
                edit,
                (current, catalog, layout) -> asked < 1
                        ? LaneNeeds.NONE
                        : LaneNeeds.ofFactor(
                                CreateTopic.roundedUp(asked, layout.hosts().size()), layout));
    }

    /** For a move whose partition is frozen in its old lane, and whole in the new one. */
    public static MovePartitions completing(PartitionId partition, long attempt, int epochOffset) {
        return ofAttempt(partition, attempt, (draft, move) -> {
            draft.underWay.remove(partition.index());
            draft.formerLanes.add(draft.lanes.set(partition.index(), move.target()));
            draft.epochOffsets.put(partition.index(), epochOffset);
        });
    }

    /** The attempt can then no longer complete, so its old lane may serve the partition again. */
    public static MovePartitions retrying(PartitionId partition, long attempt) {
        return ofAttempt(
                partition,
                attempt,
                (draft, move) ->
                        draft.underWay.put(partition.index(), new Move(move.target(), draft.batch.nextVersion())));
    }

    public static MovePartitions cancelling(PartitionId partition, long attempt) {
        return ofAttempt(
                partition, attempt, (draft, move) -> draft.send(partition.index(), draft.lanes.get(partition.index())));
    }

    private static MovePartitions ofAttempt(PartitionId partition, long attempt, BiConsumer<Draft, Move> step) {
        return new MovePartitions(partition.topic(), draft -> {
            Move move = draft.underWay.get(partition.index());
            if (move == null || move.attempt() != attempt) {
                return new ApiError(Errors.NO_REASSIGNMENT_IN_PROGRESS);
            }
            step.accept(draft, move);
            return ApiError.NONE;
        });
    }

    @Override
    public LaneNeeds laneNeeds(Catalog catalog, ClusterLayout layout) {
        Topic current = catalog.topic(topic);
        return current == null ? LaneNeeds.NONE : needs.of(current, catalog, layout);
    }

    @Override
    TopicResult plan(MetadataBatch batch) {
        TopicRecord stored = batch.topics().find(topic);
        if (stored == null) {
            return TopicResult.refused(new ApiError(Errors.UNKNOWN_TOPIC_OR_PARTITION, "The topic has been deleted."));
        }
        Draft draft = new Draft(stored, batch);
        ApiError error = edit.apply(draft);
        if (error.isFailure()) {
            return TopicResult.refused(error);
        }
        draft.formerLanes.removeIf(draft.choice.layout()::hasRemoved);
        return TopicResult.of(stored.withMoves(
                batch.nextVersion(),
                draft.choice.factorOf(draft.lanes.get(0)),
                draft.lanes,
                new TopicMoves(draft.underWay, draft.epochOffsets, draft.formerLanes)));
    }

    @Override
    int addedPartitions(TopicIndex topics) {
        return 0;
    }

    private static final class Draft {
        final MetadataBatch batch;
        final LaneChoice choice;
        final List<LaneId> lanes;
        final Map<Integer, Move> underWay;
        final Map<Integer, Integer> epochOffsets;
        final Set<LaneId> formerLanes;

        Draft(TopicRecord topic, MetadataBatch batch) {
            this.batch = batch;
            choice = batch.lanes();
            lanes = new ArrayList<>(topic.lanes());
            underWay = new HashMap<>(topic.moves().underWay());
            epochOffsets = new HashMap<>(topic.moves().epochOffsets());
            formerLanes = new HashSet<>(topic.moves().formerLanes());
        }

        /** Sending a partition to its own lane cancels its move. */
        void send(int index, LaneId target) {
            Move earlier = underWay.get(index);
            if (earlier != null && !earlier.target().equals(target)) {
                formerLanes.add(earlier.target());
                underWay.remove(index);
            }
            if (!target.equals(lanes.get(index))) {
                underWay.putIfAbsent(index, new Move(target, batch.nextVersion()));
            }
        }
    }
}
