package dev.weir.connectors.sqs;

import dev.weir.bloblang.Interpolation;
import dev.weir.bloblang.Json;
import dev.weir.connectors.aws.AwsClients;
import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.PartialWriteException;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Pattern;
import software.amazon.awssdk.core.SdkBytes;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.MessageAttributeValue;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;
import software.amazon.awssdk.services.sqs.model.SendMessageBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.SqsException;

/** Sends batches to a queue. SQS may refuse one message of a request and take the next. */
final class SqsOutput implements Output {
    private static final Duration REQUEST_TIME = Duration.ofSeconds(30);
    /** Some queues take more. A larger message goes alone, so that it fails no other. */
    private static final int MOST_REQUEST_BYTES = 256 << 10;

    private static final int MOST_ATTRIBUTES = 10;
    private static final int MOST_DELAY_SECONDS = 900;
    private static final Pattern ATTRIBUTE_NAME =
            Pattern.compile("(?i)(?!\\.|aws\\.|amazon\\.|.*\\.\\.|.*\\.$)[\\w.-]{1,256}");

    private record Item(int index, SendMessageBatchRequestEntry entry, long bytes) {}

    private final Config config;
    private final Context context;
    private final AwsClients clients = new AwsClients();
    private final SqsClient sqs;
    private final AtomicBoolean explainedAttributes = new AtomicBoolean();

    SqsOutput(Config config, Context context) {
        this.config = config;
        this.context = context;
        this.sqs = clients.build(SqsClient.builder(), REQUEST_TIME, config);
    }

    @Override
    public OutputPolicy policy() {
        BatchPolicy batching = config.get(BatchPolicy.FIELD);
        return OutputPolicy.of(OutputPolicy.Order.NOT_KEPT)
                .withMaxInFlight(config.get(SqsFields.MAX_IN_FLIGHT))
                .withBatching(
                        batching.isNone()
                                ? BatchPolicy.withoutWaiting(config.get(SqsFields.PER_SEND), MOST_REQUEST_BYTES)
                                : batching);
    }

    @Override
    public void connect() throws IOException {
        Optional<String> url = config.get(SqsFields.URL).constant();
        try {
            url.ifPresent(queue -> sqs.getQueueAttributes(
                    request -> request.queueUrl(queue).attributeNames(QueueAttributeName.QUEUE_ARN)));
        } catch (SdkException e) {
            // A role may only write; the first write will tell.
            if (!(e instanceof SqsException refusal
                    && String.valueOf(refusal.awsErrorDetails().errorCode()).startsWith("AccessDenied"))) {
                throw AwsClients.failure("use the queue " + url.orElseThrow(), e);
            }
        }
    }

    @Override
    public void write(List<Message> batch) throws PartialWriteException {
        Map<Integer, Exception> failures = new HashMap<>();
        Map<String, List<Item>> byQueue = new LinkedHashMap<>();
        for (int index = 0; index < batch.size(); index++) {
            try {
                Item item = itemOf(batch, index);
                byQueue.computeIfAbsent(config.get(SqsFields.URL).text(batch, index), unused -> new ArrayList<>())
                        .add(item);
            } catch (IllegalArgumentException e) {
                failures.put(index, e);
            }
        }
        byQueue.forEach((url, items) -> sendAll(url, items, failures));
        if (!failures.isEmpty()) {
            throw new PartialWriteException(failures);
        }
    }

    @Override
    public void close() throws IOException {
        clients.close();
    }

    private void sendAll(String url, List<Item> items, Map<Integer, Exception> failures) {
        for (int from = 0, to; from < items.size(); from = to) {
            long bytes = items.get(from).bytes();
            for (to = from + 1; to < items.size() && to - from < config.get(SqsFields.PER_SEND); to++) {
                bytes += items.get(to).bytes();
                if (bytes > MOST_REQUEST_BYTES) {
                    break;
                }
            }
            List<Item> request = items.subList(from, to);
            try {
                sqs.sendMessageBatch(send -> send.queueUrl(url)
                                .entries(request.stream().map(Item::entry).toList()))
                        .failed()
                        .forEach(refusal -> failures.put(
                                Integer.valueOf(refusal.id()),
                                new IOException(
                                        url + " refused a message (" + refusal.code() + "): " + refusal.message())));
            } catch (SdkException e) {
                IOException failure = AwsClients.failure("write to the queue " + url, e);
                // While the service is out of reach, each further request would only wait as long.
                to = failure instanceof ConnectException ? items.size() : to;
                items.subList(from, to).forEach(item -> failures.put(item.index(), failure));
            }
        }
    }

    /** Refuses here what would make SQS refuse the whole request. */
    private Item itemOf(List<Message> batch, int index) {
        Message message = batch.get(index);
        String body = message.text();
        if (!isText(body)) {
            throw new IllegalArgumentException(
                    "SQS takes no empty message, and only UTF-8 without control characters; map it with content().encode(\"base64\")");
        }
        Map<String, MessageAttributeValue> attributes = attributesOf(message);
        long bytes = message.bytes().length;
        for (Map.Entry<String, MessageAttributeValue> attribute : attributes.entrySet()) {
            MessageAttributeValue value = attribute.getValue();
            bytes += attribute.getKey().length()
                    + value.dataType().length()
                    + (value.stringValue() != null
                                    ? Json.toBytes(value.stringValue())
                                    : value.binaryValue().asByteArrayUnsafe())
                            .length;
        }
        var entry = SendMessageBatchRequestEntry.builder()
                .id(Integer.toString(index))
                .messageBody(body)
                .messageAttributes(attributes);
        text(SqsFields.GROUP_ID, batch, index)
                .map(id -> checkedId(SqsFields.GROUP_ID, id))
                .ifPresent(entry::messageGroupId);
        text(SqsFields.DEDUPLICATION_ID, batch, index)
                .map(id -> checkedId(SqsFields.DEDUPLICATION_ID, id))
                .ifPresent(entry::messageDeduplicationId);
        text(SqsFields.DELAY_SECONDS, batch, index).map(SqsOutput::delaySeconds).ifPresent(entry::delaySeconds);
        return new Item(index, entry.build(), bytes);
    }

    /** SQS has no empty values, and no names but these. */
    private Map<String, MessageAttributeValue> attributesOf(Message message) {
        TreeMap<String, MessageAttributeValue> attributes = new TreeMap<>();
        config.get(SqsFields.METADATA).forEach(message, (name, value) -> {
            String text = Json.toText(value);
            if (!ATTRIBUTE_NAME.matcher(name).matches()) {
                explainLeftOut(name);
            } else if (isText(text)) {
                attributes.put(
                        name,
                        MessageAttributeValue.builder()
                                .dataType("String")
                                .stringValue(text)
                                .build());
            } else if (!text.isEmpty()) {
                SdkBytes bytes = SdkBytes.fromByteArray(Json.toBytes(value));
                attributes.put(
                        name,
                        MessageAttributeValue.builder()
                                .dataType("Binary")
                                .binaryValue(bytes)
                                .build());
            }
        });
        while (attributes.size() > MOST_ATTRIBUTES) {
            explainLeftOut(attributes.pollLastEntry().getKey());
        }
        return attributes;
    }

    private void explainLeftOut(String name) {
        if (!explainedAttributes.getAndSet(true)) {
            context.logger()
                    .warn(
                            "The metadata '{}' is not sent. SQS takes ten attributes, with names of letters, digits and _-. ; choose them with metadata.exclude_prefixes",
                            name);
        }
    }

    private Optional<String> text(Field<Optional<Interpolation>> field, List<Message> batch, int index) {
        return config.get(field).map(value -> value.text(batch, index)).filter(text -> !text.isEmpty());
    }

    private static String checkedId(Field<?> field, String id) {
        if (!id.matches("[!-~]{1,128}")) {
            throw new IllegalArgumentException(field.name() + " must be up to 128 characters of ASCII, without spaces");
        }
        return id;
    }

    private static int delaySeconds(String text) {
        if (!text.matches("\\d{1,3}") || Integer.parseInt(text) > MOST_DELAY_SECONDS) {
            throw new IllegalArgumentException("delay_seconds must be a whole number from 0 to 900");
        }
        return Integer.parseInt(text);
    }

    /** The characters of XML. A byte that is not UTF-8 has become a lone surrogate. */
    private static boolean isText(String text) {
        return !text.isEmpty()
                && text.codePoints()
                        .allMatch(c -> c == '\t'
                                || c == '\n'
                                || c == '\r'
                                || (c >= ' ' && c < 0xD800)
                                || (c >= 0xE000 && c <= 0xFFFD)
                                || c > 0xFFFF);
    }
}
