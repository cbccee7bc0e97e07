package dev.weir.systemtests;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.weir.bloblang.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Stands before kinesis-local and does, at random, what only the real service does. It speaks JSON, not CBOR. */
final class FaultyKinesis implements AutoCloseable {
    private static final String CBOR = "aws.cborEnabled";

    final Set<String> faults = ConcurrentHashMap.newKeySet();

    volatile int largestPageThatArrives = Integer.MAX_VALUE;
    volatile boolean omitsKeys;
    volatile boolean omitsAnIterator;
    volatile boolean firstShardHasExpired;

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Random random = new Random(1);
    private final String target;
    private int reads;

    FaultyKinesis(String target) throws IOException {
        this.target = target;
        server.createContext("/", this::answer);
        server.start();
        System.setProperty(CBOR, "false");
    }

    String endpoint() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @SuppressWarnings("unchecked") // The API's requests and responses are objects.
    private void answer(HttpExchange exchange) throws IOException {
        Map<String, Object> request = new HashMap<>(
                (Map<String, Object>) Json.parse(exchange.getRequestBody().readAllBytes()));
        String action = exchange.getRequestHeaders().getFirst("X-Amz-Target").replaceFirst(".*\\.", "");
        // In pairs, since the SDK tries a throttled call twice.
        int turn = action.equals("GetRecords") ? reads++ % 7 : -1;
        List<Boolean> refused = new ArrayList<>();
        if (!exchange.getRequestHeaders().getFirst("Authorization").contains("Credential=weir/")) {
            reply(exchange, 400, Map.of("__type", "UnrecognizedClientException", "message", "unknown access key"));
            return;
        } else if (turn >= 0 && (Long) request.get("Limit") > largestPageThatArrives) {
            faults.add("lost page");
            exchange.close();
            return;
        } else if (turn >= 1 && turn <= 3) {
            String error = turn == 1 ? "ExpiredIteratorException" : "ProvisionedThroughputExceededException";
            faults.add(error);
            reply(exchange, 400, Map.of("__type", error, "message", "injected"));
            return;
        } else if (turn == 6 && omitsAnIterator) {
            omitsAnIterator = false;
            reply(exchange, 200, Map.of("Records", List.of(), "MillisBehindLatest", 1000L));
            return;
        } else if (turn == 5) {
            faults.add("empty page");
            reply(
                    exchange,
                    200,
                    Map.of(
                            "Records",
                            List.of(),
                            "NextShardIterator",
                            request.get("ShardIterator"),
                            "MillisBehindLatest",
                            1000L));
            return;
        } else if (turn >= 0) {
            request.put("Limit", Math.min(40L, (Long) request.get("Limit")));
        } else if (action.equals("ListShards")) {
            request.put("MaxResults", 1L);
        } else if (action.equals("PutRecords")) {
            List<Object> accepted = new ArrayList<>();
            for (Object record : (List<Object>) request.get("Records")) {
                refused.add(!accepted.isEmpty() && random.nextInt(100) < 15);
                if (!refused.get(refused.size() - 1)) {
                    accepted.add(0, record);
                }
            }
            request.put("Records", accepted);
        }
        var forwarded = HttpRequest.newBuilder(URI.create(target))
                .POST(HttpRequest.BodyPublishers.ofByteArray(Json.write(request)));
        List.of("X-Amz-Target", "X-Amz-Date", "Authorization", "Content-Type")
                .forEach(name ->
                        forwarded.header(name, exchange.getRequestHeaders().getFirst(name)));
        var response = client.sendAsync(forwarded.build(), HttpResponse.BodyHandlers.ofByteArray())
                .join();
        Map<String, Object> answer = new HashMap<>((Map<String, Object>) Json.parse(response.body()));
        if (omitsKeys && action.equals("GetRecords")) {
            answer.put(
                    "Records",
                    ((List<Map<String, Object>>) answer.get("Records"))
                            .stream().map(FaultyKinesis::withoutKey).toList());
        } else if (firstShardHasExpired && action.equals("ListShards")) {
            answer.put(
                    "Shards",
                    ((List<Map<String, Object>>) answer.get("Shards"))
                            .stream()
                                    .filter(shard -> !shard.get("ShardId").equals("shardId-000000000000"))
                                    .toList());
        }
        if (refused.contains(true)) {
            faults.add("partial put");
            answer.put(
                    "Records",
                    refused.stream()
                            .map(lost -> lost ? Map.of("ErrorCode", "InternalFailure") : Map.of("SequenceNumber", "1"))
                            .toList());
        } else if (answer.get("NextToken") != null) {
            faults.add("paged shards");
        }
        reply(exchange, response.statusCode(), answer);
    }

    private static Map<String, Object> withoutKey(Map<String, Object> record) {
        Map<String, Object> copy = new HashMap<>(record);
        copy.remove("PartitionKey");
        return copy;
    }

    private static void reply(HttpExchange exchange, int status, Map<String, Object> answer) throws IOException {
        byte[] body = Json.write(answer);
        exchange.getResponseHeaders().add("Content-Type", "application/x-amz-json-1.1");
        exchange.sendResponseHeaders(status, body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }

    @Override
    public void close() {
        System.clearProperty(CBOR);
        server.stop(0);
    }
}
