package dev.weir.connectors.kinesis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.connectors.aws.AwsClients;
import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.PartialWriteException;
import java.io.IOException;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.core.exception.SdkClientException;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.exception.SdkServiceException;
import software.amazon.awssdk.services.kinesis.KinesisClient;
import software.amazon.awssdk.services.kinesis.model.PutRecordsRequestEntry;
import software.amazon.awssdk.services.kinesis.model.PutRecordsResultEntry;

/**
 * Kinesis may accept any entries of a request and refuse the rest, in any order. So a batch goes in waves, each with the
 * next record of every partition key, and a key that is refused sends no more.
 */
final class KinesisOutput implements Output {
    private static final int MOST_RECORDS = 500;
    private static final int MOST_REQUEST_BYTES = 5 << 20;
    /** A stream may be set to take larger records. If it is not, one of them fails its whole request. */
    private static final int MOST_USUAL_BYTES = 1 << 20;

    private static final int MOST_KEY_LENGTH = 256;
    private static final int MOST_LOST_REQUESTS = 3;

    private record Item(int index, PutRecordsRequestEntry entry, int bytes) {}

    private final Config config;
    private final AwsClients clients = new AwsClients();
    private final KinesisStream stream;
    private final RequestSize requestSize;

    /** If not, a refused record would go to a fallback or be given up, although its shard may have been busy only for a moment. */
    private final BooleanSupplier retriedByPipeline;

    KinesisOutput(Config config, Context context, Duration requestTime) {
        this.config = config;
        this.stream = new KinesisStream(
                clients.build(KinesisClient.builder(), requestTime, config), config.get(KinesisFields.STREAM));
        this.requestSize = new RequestSize(MOST_REQUEST_BYTES, requestTime);
        this.retriedByPipeline = context::failuresAreRetried;
    }

    @Override
    public OutputPolicy policy() {
        BatchPolicy batching = config.get(BatchPolicy.FIELD);
        return OutputPolicy.of(OutputPolicy.Order.KEPT)
                .withMaxInFlight(config.get(KinesisFields.MAX_IN_FLIGHT))
                .withBatching(
                        batching.isNone() ? BatchPolicy.withoutWaiting(MOST_RECORDS, MOST_REQUEST_BYTES) : batching);
    }

    @Override
    public void connect() throws IOException {
        try {
            stream.describe();
        } catch (software.amazon.awssdk.services.kinesis.model.AccessDeniedException e) {
            // A role that may only write; the first write will tell.
        } catch (SdkException e) {
            throw AwsClients.failure("use " + stream, e);
        }
    }

    @Override
    public void write(List<Message> batch) throws PartialWriteException, InterruptedException {
        List<Item> gathered = new ArrayList<>();
        for (int index = 0; index < batch.size(); index++) {
            Item item;
            try {
                item = itemOf(batch, index);
            } catch (IllegalArgumentException e) {
                putInWaves(gathered);
                throw PartialWriteException.stoppedAt(index, e);
            }
            if (item.bytes() <= MOST_USUAL_BYTES) {
                gathered.add(item);
            } else {
                putInWaves(gathered);
                gathered.clear();
                putInWaves(List.of(item));
            }
        }
        putInWaves(gathered);
    }

    @Override
    public void close() throws IOException {
        clients.close();
    }

    private void putInWaves(List<Item> items) throws PartialWriteException, InterruptedException {
        Map<String, Deque<Item>> byKey = new LinkedHashMap<>();
        items.forEach(item -> byKey.computeIfAbsent(item.entry().partitionKey(), unused -> new ArrayDeque<>())
                .add(item));
        Map<Integer, Exception> failures = new HashMap<>();
        int timesLost = 0;
        while (!byKey.isEmpty()) {
            List<Item> request = new ArrayList<>();
            long bytes = 0;
            long mostBytes = requestSize.bytes();
            for (Deque<Item> line : byKey.values()) {
                bytes += line.element().bytes();
                if (request.size() == MOST_RECORDS || (bytes > mostBytes && !request.isEmpty())) {
                    break;
                }
                request.add(line.element());
            }
            Map<Integer, Exception> refused;
            try {
                refused = put(request);
            } catch (Unanswered lost) {
                requestSize.noteTimeout();
                if (request.size() > 1 && timesLost++ < MOST_LOST_REQUESTS) {
                    continue;
                }
                // The service is out of reach, and each further request would only wait as long.
                byKey.values().forEach(line -> line.forEach(item -> failures.put(item.index(), lost.failure)));
                break;
            }
            for (Item item : request) {
                Deque<Item> line = requireNonNull(byKey.get(item.entry().partitionKey()));
                Exception cause = refused.get(item.index());
                do {
                    int index = line.remove().index();
                    if (cause != null) {
                        failures.put(index, cause);
                    }
                } while (cause != null && !line.isEmpty());
                if (line.isEmpty()) {
                    byKey.remove(item.entry().partitionKey());
                }
            }
        }
        if (!failures.isEmpty()) {
            throw new PartialWriteException(
                    failures, items.get(items.size() - 1).index() + 1);
        }
    }

    /** Returns why each item that was not written was refused, by its index. */
    private Map<Integer, Exception> put(List<Item> request) throws InterruptedException, Unanswered {
        Config backoff = config.get(KinesisFields.BACKOFF);
        Duration pause = backoff.get(KinesisFields.INITIAL_INTERVAL);
        long startNanos = System.nanoTime();
        List<Item> left = request;
        for (int attempt = 0; ; attempt++) {
            Map<Integer, Exception> refused = new HashMap<>();
            try {
                long sentNanos = System.nanoTime();
                List<PutRecordsResultEntry> results =
                        stream.put(left.stream().map(Item::entry).toList()).records();
                requestSize.noteArrival(
                        left.stream().mapToLong(Item::bytes).sum(), Duration.ofNanos(System.nanoTime() - sentNanos));
                for (int i = 0; i < left.size(); i++) {
                    PutRecordsResultEntry result = results.get(i);
                    if (result.errorCode() != null) {
                        refused.put(
                                left.get(i).index(),
                                new IOException(stream + " refused a record (" + result.errorCode() + "): "
                                        + result.errorMessage()));
                    }
                }
            } catch (SdkException e) {
                IOException cause = AwsClients.failure("write to " + stream, e);
                if (e instanceof SdkClientException && left.size() == request.size()) {
                    throw new Unanswered(cause);
                }
                left.forEach(item -> refused.put(item.index(), cause));
                if (!(e instanceof SdkServiceException refusal && refusal.isThrottlingException())) {
                    return refused;
                }
            }
            if (refused.isEmpty() || !mayRetry(attempt, pause.plusNanos(System.nanoTime() - startNanos))) {
                return refused;
            }
            Thread.sleep(pause.toMillis());
            pause = Collections.min(List.of(pause.multipliedBy(2), backoff.get(KinesisFields.MAX_INTERVAL)));
            left = left.stream()
                    .filter(item -> refused.containsKey(item.index()))
                    .toList();
        }
    }

    private boolean mayRetry(int retriesSoFar, Duration elapsed) {
        int mostRetries = config.get(KinesisFields.MAX_RETRIES);
        Duration longest = config.get(KinesisFields.BACKOFF).get(KinesisFields.MAX_ELAPSED);
        return !retriedByPipeline.getAsBoolean()
                && (mostRetries == 0 || retriesSoFar < mostRetries)
                && (longest.isZero() || elapsed.compareTo(longest) <= 0);
    }

    private Item itemOf(List<Message> batch, int index) {
        String key = config.get(KinesisFields.PARTITION_KEY).text(batch, index);
        if (key.isEmpty() || key.codePointCount(0, key.length()) > MOST_KEY_LENGTH) {
            throw new IllegalArgumentException(
                    "partition_key must have from 1 to 256 characters, but has " + key.length());
        }
        if (!UTF_8.newEncoder().canEncode(key)) {
            throw new IllegalArgumentException(
                    "partition_key is not UTF-8, as Kinesis needs; add .encode(\"hex\") to it");
        }
        String hashKey = config.get(KinesisFields.HASH_KEY)
                .map(field -> field.text(batch, index))
                .orElse("");
        if (!hashKey.isEmpty()
                && !(hashKey.matches("0|[1-9]\\d{0,38}") && new BigInteger(hashKey).bitLength() <= 128)) {
            throw new IllegalArgumentException("hash_key must be a whole number below 2^128");
        }
        byte[] data = batch.get(index).bytes();
        var entry = PutRecordsRequestEntry.builder()
                .partitionKey(key)
                .explicitHashKey(hashKey.isEmpty() ? null : hashKey)
                .data(SdkBytes.fromByteArrayUnsafe(data));
        return new Item(index, entry.build(), data.length + key.getBytes(UTF_8).length);
    }

    /** A request got no answer, and none of its records is known to be written. */
    private static final class Unanswered extends Exception {
        private static final long serialVersionUID = 1;

        private final IOException failure;

        Unanswered(IOException failure) {
            this.failure = failure;
        }
    }
}
