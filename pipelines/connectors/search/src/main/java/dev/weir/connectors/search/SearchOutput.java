package dev.weir.connectors.search;

import dev.weir.bloblang.Json;
import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.PartialWriteException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Writes each batch through the bulk API, and refuses just the messages that the reply names.
 *
 * <p>The server may refuse one action and carry out the next. Order can be seen only within a document, so a request has
 * one message of each document. One of each key would mean one message a request behind an input that is ordered as a whole.
 */
final class SearchOutput implements Output {
    private static final BatchPolicy WHATEVER_IS_WAITING = BatchPolicy.withoutWaiting(1000, 5 << 20);

    /** A request that is given up may still be carried out, after the next one for its key. */
    private static final Duration LEAST_PATIENCE = Duration.ofMinutes(2);

    private static final String BULK = "/_bulk?filter_path=error,errors,items.*.status,items.*.error";
    private static final int BAD_REQUEST = 400;
    private static final int FORBIDDEN = 403;
    private static final int TOO_LARGE = 413;

    /** @param follows the index of the message before it for the same document, or -1 */
    private record Pending(int index, Map<String, Object> document, int round, int follows) {}

    private record Item(int index, List<byte[]> lines) {}

    private final Config config;
    private final BulkActions actions;
    private final Context context;
    private final SearchNodes nodes;

    SearchOutput(Config config, BulkActions actions, Context context) throws IOException {
        this.config = config;
        this.actions = actions;
        this.context = context;
        this.nodes = new SearchNodes(config);
    }

    @Override
    public OutputPolicy policy() {
        BatchPolicy batching = config.get(BatchPolicy.FIELD);
        return OutputPolicy.of(OutputPolicy.Order.KEPT)
                .withMaxInFlight(config.get(SearchFields.MAX_IN_FLIGHT))
                .withBatching(batching.isNone() ? WHATEVER_IS_WAITING : batching);
    }

    @Override
    public Optional<String> address() {
        return Optional.of(nodes.address());
    }

    /** A role that may only write is forbidden to ask who the server is. */
    @Override
    public void connect() throws IOException, InterruptedException {
        SearchNodes.Reply reply = nodes.send("/", null, config.get(SearchFields.TIMEOUT));
        if (reply.status() / 100 != 2 && reply.status() != FORBIDDEN) {
            throw reply.refusal();
        }
    }

    @Override
    public void write(List<Message> batch) throws InterruptedException, PartialWriteException {
        Map<Integer, Exception> failures = new TreeMap<>();
        List<List<Pending>> rounds = new ArrayList<>();
        Map<Map<String, Object>, Pending> lastOfDocument = new HashMap<>();
        for (int index = 0; index < batch.size(); index++) {
            try {
                Map<String, Object> document = actions.documentOf(batch, index);
                Pending earlier = document.containsKey("_id") ? lastOfDocument.get(document) : null;
                Pending next = new Pending(
                        index,
                        document,
                        earlier == null ? 0 : earlier.round() + 1,
                        earlier == null ? -1 : earlier.index());
                lastOfDocument.put(document, next);
                if (next.round() == rounds.size()) {
                    rounds.add(new ArrayList<>());
                }
                rounds.get(next.round()).add(next);
            } catch (IllegalArgumentException e) {
                failures.put(index, e);
            }
        }
        for (List<Pending> round : rounds) {
            List<Item> items = itemsOf(round, batch, failures);
            if (!items.isEmpty()) {
                send(items, failures);
            }
        }
        if (!failures.isEmpty()) {
            throw new PartialWriteException(failures);
        }
    }

    @Override
    public void close() {
        nodes.close();
    }

    /** A message fails with the one that it follows, so that both are tried again in their order. */
    private List<Item> itemsOf(List<Pending> round, List<Message> batch, Map<Integer, Exception> failures) {
        List<Item> items = new ArrayList<>();
        for (Pending next : round) {
            Exception earlier = failures.get(next.follows());
            if (earlier != null) {
                failures.put(next.index(), earlier);
                continue;
            }
            try {
                items.add(new Item(next.index(), actions.linesOf(next.document(), batch, next.index())));
            } catch (IllegalArgumentException e) {
                failures.put(next.index(), e);
            }
        }
        return items;
    }

    private void send(List<Item> items, Map<Integer, Exception> failures) throws InterruptedException {
        Duration timeout = config.get(SearchFields.TIMEOUT);
        try {
            SearchNodes.Reply reply = nodes.send(
                    BULK,
                    bodyOf(items),
                    context.failuresAreHandled() ? timeout : Collections.max(List.of(timeout, LEAST_PATIENCE)));
            if ((reply.status() == BAD_REQUEST || reply.status() == TOO_LARGE) && items.size() > 1) {
                // One malformed action, such as an id that is too long, makes the server refuse all without saying
                // which.
                send(items.subList(0, items.size() / 2), failures);
                send(items.subList(items.size() / 2, items.size()), failures);
            } else {
                readOutcomes(reply, items, failures);
            }
        } catch (IOException e) {
            items.forEach(item -> failures.put(item.index(), e));
        }
    }

    /** Deleting a document that is not there has the status 404, but no error. */
    private static void readOutcomes(SearchNodes.Reply reply, List<Item> items, Map<Integer, Exception> failures)
            throws IOException {
        List<?> outcomes = outcomesOf(reply);
        if (outcomes.size() != items.size()) {
            throw reply.refusal();
        }
        for (int position = 0; position < items.size(); position++) {
            for (Object outcome : ((Map<?, ?>) outcomes.get(position)).values()) {
                if (((Map<?, ?>) outcome).get("error") instanceof Map<?, ?> error) {
                    String reason = "%s refused the document with %s, %s: %s"
                            .formatted(
                                    reply.node(),
                                    ((Map<?, ?>) outcome).get("status"),
                                    error.get("type"),
                                    error.get("reason"));
                    failures.put(items.get(position).index(), new IOException(reason));
                }
            }
        }
    }

    /** None if this is not the reply to a bulk request. */
    private static List<?> outcomesOf(SearchNodes.Reply reply) {
        try {
            return reply.status() == 200 && Json.get(Json.parse(reply.body()), "items") instanceof List<?> items
                    ? items
                    : List.of();
        } catch (IllegalArgumentException notJson) {
            return List.of();
        }
    }

    private static byte[] bodyOf(List<Item> items) {
        List<byte[]> lines =
                items.stream().flatMap(item -> item.lines().stream()).toList();
        ByteBuffer body = ByteBuffer.allocate(Math.toIntExact(
                lines.stream().mapToLong(line -> line.length + 1L).sum()));
        lines.forEach(line -> body.put(line).put((byte) '\n'));
        return body.array();
    }
}
