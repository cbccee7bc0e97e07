package dev.weir.cluster.calls;

import dev.weir.broker.catalog.LaneView;
import dev.weir.broker.group.GroupProgress;
import dev.weir.broker.group.ProgressSource;
import dev.weir.broker.group.TopicCommits;
import dev.weir.broker.group.store.CommittedOffset;
import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.stored.FieldWriter;
import dev.weir.cluster.peer.FieldPayloads;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.cluster.peer.PeerPayload;
import dev.weir.cluster.view.ClusterView;
import dev.weir.log.LaneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** The commits of every group, from whichever nodes coordinate them. For one thread, which it blocks. */
public final class ClusterProgress implements ProgressSource {
    private static final long PATIENCE_MILLIS = 3000;

    private final ProgressSource local;
    private final LeaderClient leaders;
    private boolean allAnswered = true;

    public ClusterProgress(ProgressSource local, LeaderClient leaders) {
        this.local = local;
        this.leaders = leaders;
        leaders.network().serve(PeerCall.GROUP_PROGRESS, (caller, request, responder) -> {
            List<CompletableFuture<List<GroupProgress>>> parts =
                    local.progress(FieldPayloads.read(request).int8() != 0);
            LeaderClient.whenAnswered(
                    CompletableFuture.allOf(parts.toArray(CompletableFuture<?>[]::new))
                            .thenApplyAsync(unused -> encode(parts), leaders.blocking()),
                    (answer, reason) -> {
                        if (answer == null) {
                            responder.refuse(reason);
                        } else {
                            responder.reply(answer);
                        }
                    });
        });
    }

    private static PeerPayload encode(List<CompletableFuture<List<GroupProgress>>> parts) {
        return FieldPayloads.write(out -> out.list(parts, (to, part) -> to.list(part.join(), ClusterProgress::write)));
    }

    @Override
    public List<CompletableFuture<List<GroupProgress>>> progress(boolean withSubscriptions) {
        ClusterView view = leaders.view().get();
        List<LaneId> lanes = view.layout().laneOfSlot().stream().distinct().toList();
        PeerPayload request = FieldPayloads.write(out -> out.int8(FieldPayloads.flag(withSubscriptions)));
        List<CompletableFuture<List<List<GroupProgress>>>> remote = lanes.stream()
                .map(lane -> view.lane(lane).leader())
                .filter(node ->
                        node != LaneView.NO_LEADER && node != leaders.network().self())
                .distinct()
                .map(node -> leaders.network()
                        .call(node, PeerCall.GROUP_PROGRESS, request, PATIENCE_MILLIS)
                        .thenApplyAsync(
                                answer -> FieldPayloads.read(answer).list(in -> in.list(ClusterProgress::read)),
                                leaders.blocking())
                        .exceptionally(failure -> List.of()))
                .toList();
        List<List<GroupProgress>> coordinators = new ArrayList<>();
        local.progress(withSubscriptions).forEach(own -> coordinators.add(own.join()));
        remote.forEach(node -> coordinators.addAll(node.join()));
        allAnswered = coordinators.size() >= lanes.size();
        // A lane that moves between two answers is in both.
        Map<String, GroupProgress> groups = new HashMap<>();
        coordinators.forEach(coordinator -> coordinator.forEach(group -> groups.put(group.groupId(), group)));
        return List.of(CompletableFuture.completedFuture(List.copyOf(groups.values())));
    }

    @Override
    public boolean allOnline() {
        return allAnswered;
    }

    private static void write(FieldWriter out, GroupProgress group) {
        out.string(group.groupId());
        out.list(group.offsets().entrySet(), (to, topic) -> write(to.topicId(topic.getKey()), topic.getValue()));
        out.list(group.subscriptions(), FieldWriter::string);
    }

    private static void write(FieldWriter out, TopicCommits commits) {
        out.list(
                IntStream.range(0, commits.size()).boxed().toList(),
                (to, row) -> to.int32(commits.partition(row))
                        .int64(commits.offset(row))
                        .int64(commits.committedAtMillis(row)));
    }

    private static GroupProgress read(FieldReader in) {
        return new GroupProgress(
                in.string(),
                FieldPayloads.mapOf(in.list(topic -> Map.entry(topic.topicId(), readCommits(topic)))),
                Set.copyOf(in.list(FieldReader::string)));
    }

    private static TopicCommits readCommits(FieldReader in) {
        return TopicCommits.of(new TreeMap<>(FieldPayloads.mapOf(in.list(ClusterProgress::readCommit))));
    }

    /** Lag needs no more of a commit than this. */
    private static Map.Entry<Integer, CommittedOffset> readCommit(FieldReader in) {
        return Map.entry(
                in.int32(), new CommittedOffset(in.int64(), -1, "", in.int64(), CommittedOffset.DEFAULT_RETENTION, 0));
    }
}
