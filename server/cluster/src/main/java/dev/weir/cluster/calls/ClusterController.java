package dev.weir.cluster.calls;

import dev.weir.broker.access.store.AccessEdit;
import dev.weir.broker.api.KeyedLists;
import dev.weir.broker.api.TopicCreator;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.metadata.LaneNeeds;
import dev.weir.broker.metadata.MetadataController;
import dev.weir.broker.metadata.MetadataErrors;
import dev.weir.broker.metadata.MetadataMirror;
import dev.weir.broker.metadata.MovePartitions;
import dev.weir.broker.metadata.SettingsEdit;
import dev.weir.broker.metadata.TopicChange;
import dev.weir.broker.metadata.TopicResult;
import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.stored.FieldWriter;
import dev.weir.cluster.peer.CallHandler;
import dev.weir.cluster.peer.FieldPayloads;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.cluster.peer.PeerPayload;
import dev.weir.log.LaneId;
import dev.weir.log.ProposalOutcome;
import dev.weir.log.table.TableChange;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;
import org.jspecify.annotations.Nullable;

/** Reads from this node's mirror, and writes through the metadata's leader. */
public final class ClusterController implements MetadataController {
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final short CREATE_TOPICS_VERSION = 7;
    private static final ApiError NOT_LEADING = MetadataErrors.of(ProposalOutcome.NOT_LEADER);

    private static final ApiError NOT_UPGRADED = new ApiError(
            Errors.INVALID_REQUEST,
            "Partitions can be assigned and moved once every node has been seen running this release. See weir cluster status.");

    private final MetadataMirror mirror;
    private final LeaderClient leaders;
    private final MetadataSync sync;
    private final ControllerForwarder forwarding;
    private final Supplier<@Nullable MetadataTerm> term;
    private final BiConsumer<LaneNeeds, Runnable> provideLanes;

    /** Providing lanes ends by running the action, whether or not there are any then. */
    public ClusterController(
            MetadataMirror mirror,
            LeaderClient leaders,
            MetadataSync sync,
            ControllerForwarder forwarding,
            Supplier<@Nullable MetadataTerm> term,
            BiConsumer<LaneNeeds, Runnable> provideLanes) {
        this.mirror = mirror;
        this.leaders = leaders;
        this.sync = sync;
        this.forwarding = forwarding;
        this.term = term;
        this.provideLanes = provideLanes;
        leaders.network()
                .serve(
                        PeerCall.PRODUCER_ID,
                        (caller, request, responder) -> asLeader(
                                responder,
                                controller -> controller.takeProducerId(id -> id.ifPresentOrElse(
                                        given -> responder.reply(FieldPayloads.write(out -> out.int64(given))),
                                        () -> responder.refuse("no id can be reserved")))));
        leaders.network().serve(PeerCall.PUT_ACCESS, this::putAccess);
    }

    private void asLeader(CallHandler.Responder responder, Consumer<MetadataController> action) {
        MetadataTerm current = term.get();
        if (current == null) {
            responder.refuse("the node does not lead the metadata");
        } else {
            action.accept(current.controller());
        }
    }

    @Override
    public Catalog catalog() {
        return mirror.catalog();
    }

    @Override
    public Map<ConfigResource, Map<String, String>> resourceSettings() {
        return mirror.resourceSettings();
    }

    @Override
    public long version() {
        return mirror.catalog().version();
    }

    @Override
    public void change(List<? extends TopicChange> changes, boolean validateOnly, Consumer<List<TopicResult>> done) {
        LaneNeeds needs = LaneNeeds.ofAll(changes.stream().map(change -> change.laneNeeds(catalog(), mirror.layout())));
        MetadataTerm led = term.get();
        if (led != null
                && !led.lane().peersAreUpgraded()
                && (!needs.replicaLists().isEmpty() || changes.stream().anyMatch(MovePartitions.class::isInstance))) {
            done.accept(Collections.nCopies(changes.size(), TopicResult.refused(NOT_UPGRADED)));
            return;
        }
        provideLanes.accept(needs, () -> {
            MetadataTerm current = term.get();
            if (current == null) {
                done.accept(Collections.nCopies(changes.size(), TopicResult.refused(NOT_LEADING)));
            } else {
                current.controller().change(changes, validateOnly, done);
            }
        });
    }

    @Override
    public void createMissing(List<String> names, int partitions, int replicationFactor, Consumer<List<Errors>> done) {
        CreateTopicsRequestData request = new CreateTopicsRequestData();
        KeyedLists.makeRoom(request.topics(), names.size());
        names.forEach(name -> request.topics()
                .add(new CreateTopicsRequestData.CreatableTopic()
                        .setName(name)
                        .setNumPartitions(partitions)
                        .setReplicationFactor((short) replicationFactor)));
        createOnLeader(
                request,
                response -> done.accept(names.stream()
                        .map(name -> Errors.forCode(response.topics().find(name).errorCode()))
                        .toList()));
    }

    @Override
    public TopicCreator topicCreator(TopicCreator onLeader) {
        return this::createOnLeader;
    }

    private void createOnLeader(CreateTopicsRequestData request, Consumer<CreateTopicsResponseData> done) {
        forwarding.forward(
                request, CREATE_TOPICS_VERSION, response -> done.accept((CreateTopicsResponseData) response));
    }

    @Override
    public void changeSettings(
            ConfigResource resource, SettingsEdit edit, boolean validateOnly, Consumer<ApiError> done) {
        MetadataTerm current = term.get();
        if (current == null) {
            done.accept(NOT_LEADING);
        } else {
            current.controller().changeSettings(resource, edit, validateOnly, done);
        }
    }

    /** Requests come here only on the leader. Any node may be the first to store the bootstrap user, though. */
    @Override
    public void changeAccess(AccessEdit edit, Consumer<ApiError> done) {
        MetadataTerm current = term.get();
        if (current != null) {
            current.controller().changeAccess(edit, done);
            return;
        }
        List<TableChange> changes = edit.plan(catalog().access());
        PeerPayload request = FieldPayloads.write(out -> out.list(
                changes,
                (to, change) -> to.bytes(change.key())
                        .list(Stream.ofNullable(change.value()).toList(), FieldWriter::bytes)));
        LeaderClient.whenAnswered(
                leaders.call(LaneId.METADATA, PeerCall.PUT_ACCESS, request, PATIENCE)
                        .thenCompose(unused -> sync.catchUp()),
                (stored, reason) ->
                        done.accept(stored == null ? new ApiError(Errors.REQUEST_TIMED_OUT, reason) : ApiError.NONE));
    }

    private void putAccess(int caller, ByteBuffer request, CallHandler.Responder responder) {
        List<TableChange> changes = FieldPayloads.read(request)
                .list(in -> new TableChange(
                        in.bytes(),
                        in.list(FieldReader::bytes).stream().findAny().orElse(null)));
        asLeader(
                responder,
                controller -> controller.changeAccess(unused -> changes, error -> {
                    if (error.isSuccess()) {
                        responder.reply(PeerPayload.EMPTY);
                    } else {
                        responder.refuse(error.messageWithFallback());
                    }
                }));
    }

    @Override
    public void takeProducerId(Consumer<OptionalLong> done) {
        LeaderClient.whenAnswered(
                leaders.call(LaneId.METADATA, PeerCall.PRODUCER_ID, PeerPayload.EMPTY, PATIENCE),
                (answer, reason) -> done.accept(
                        answer == null
                                ? OptionalLong.empty()
                                : OptionalLong.of(FieldPayloads.read(answer).int64())));
    }
}
