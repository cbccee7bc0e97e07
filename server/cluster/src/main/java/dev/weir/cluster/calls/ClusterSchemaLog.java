package dev.weir.cluster.calls;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.weir.broker.catalog.Topic;
import dev.weir.broker.schemas.SchemaLog;
import dev.weir.broker.stored.FieldReader;
import dev.weir.broker.stored.FieldWriter;
import dev.weir.cluster.peer.FieldPayloads;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.log.LaneId;
import dev.weir.log.TopicId;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;

/** Asks whichever node leads the partition. */
record ClusterSchemaLog(SchemaLog local, LeaderClient leaders, MetadataSync sync) implements SchemaLog {
    /** The caller tries again, and by then the partition may be in another lane. */
    private static final Duration PATIENCE = Duration.ofMillis(200);

    ClusterSchemaLog {
        serve(leaders, PeerCall.CREATE_SCHEMAS, in -> local.create(), FieldWriter::bool);
        serve(
                leaders,
                PeerCall.APPEND_SCHEMAS,
                in -> local.append(in.topicId(), in.int64(), in.bytes()),
                FieldWriter::bool);
        serve(
                leaders,
                PeerCall.READ_SCHEMAS,
                // The caller knows of the topic, so this node may merely be behind.
                in -> local.read(in.int64())
                        .thenCompose(page -> page.topic() == null
                                ? failedFuture(new IOException("its leader does not know it"))
                                : completedFuture(page)),
                (FieldWriter out, Page page) -> out.topicId(requireNonNull(page.topic()))
                        .bytes(page.batches())
                        .int64(page.nextOffset())
                        .int64(page.endOffset()));
    }

    /** An append that is refused may have been stored, but the same one can never be stored twice. */
    private static <T> void serve(
            LeaderClient leaders,
            PeerCall call,
            Function<FieldReader, CompletableFuture<T>> work,
            BiConsumer<FieldWriter, T> writer) {
        leaders.network()
                .serve(
                        call,
                        (caller, request, responder) ->
                                LeaderClient.whenAnswered(work.apply(FieldPayloads.read(request)), (answer, reason) -> {
                                    if (answer == null) {
                                        responder.refuse(reason);
                                    } else {
                                        responder.reply(FieldPayloads.write(out -> writer.accept(out, answer)));
                                    }
                                }));
    }

    @Override
    public Optional<Topic> topic() {
        return local.topic();
    }

    @Override
    public CompletableFuture<Boolean> create() {
        return leaders.call(LaneId.METADATA, PeerCall.CREATE_SCHEMAS, FieldPayloads.write(out -> {}), PATIENCE)
                .thenApply(answer -> FieldPayloads.read(answer).bool());
    }

    @Override
    public CompletableFuture<Page> read(long offset) {
        return (topic().isPresent() ? completedFuture(true) : sync.catchUp()).thenCompose(isCurrent -> {
            if (topic().isEmpty() && isCurrent) {
                return completedFuture(Page.NO_TOPIC);
            }
            return call(PeerCall.READ_SCHEMAS, out -> out.int64(offset))
                    .thenApply(in -> new Page(in.topicId(), in.bytes(), in.int64(), in.int64()));
        });
    }

    @Override
    public CompletableFuture<Boolean> append(TopicId topic, long endOffset, byte[] batch) {
        return call(
                        PeerCall.APPEND_SCHEMAS,
                        out -> out.topicId(topic).int64(endOffset).bytes(batch))
                .thenApply(FieldReader::bool);
    }

    private CompletableFuture<FieldReader> call(PeerCall call, Consumer<FieldWriter> fields) {
        return topic().map(topic -> leaders.call(topic.lanes().get(0), call, FieldPayloads.write(fields), PATIENCE)
                        .thenApply(FieldPayloads::read))
                .orElseGet(() -> failedFuture(new IOException("this node does not know it")));
    }
}
