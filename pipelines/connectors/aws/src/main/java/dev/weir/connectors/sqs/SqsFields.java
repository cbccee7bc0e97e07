package dev.weir.connectors.sqs;

import dev.weir.bloblang.Interpolation;
import dev.weir.connectors.aws.AwsFields;
import dev.weir.connectors.metadata.MetadataFilter;
import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.Type;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The config of the SQS input and output. */
public final class SqsFields {
    public static final Field<Integer> WAIT_SECONDS = Field.withDefault(
            "wait_time_seconds",
            Type.integer(0, 20),
            "0",
            "How long a request waits for a message, which is at least a second. A longer wait makes fewer requests.");

    static final Field<String> SOURCE_URL = Field.required("url", Type.string(), "The queue's URL.");
    static final Field<Boolean> DELETE = Field.withDefault(
            "delete_message",
            Type.bool(),
            "true",
            "Delete a message once it is written. Otherwise it comes again, unless something else deletes it.");
    static final Field<Boolean> RESET_VISIBILITY = Field.withDefault(
            "reset_visibility",
            Type.bool(),
            "true",
            "A message that was not written returns to the queue at once, and not after `message_timeout`.");
    static final Field<Integer> PER_RECEIVE =
            Field.withDefault("max_number_of_messages", Type.integer(1, 10), "10", "For one request.");
    static final Field<Integer> MAX_OUTSTANDING = Field.withDefault(
            "max_outstanding_messages",
            Type.integer(1),
            "1000",
            "How many messages may be received and not yet deleted.");
    static final Field<Duration> MESSAGE_TIMEOUT = Field.withDefault(
            "message_timeout",
            Type.duration().convert(time -> {
                if (time.toSeconds() < 1 || time.compareTo(Duration.ofHours(12)) > 0) {
                    throw new IllegalArgumentException("expected from 1s to 12h");
                }
                return time;
            }),
            "30s",
            "How long a message stays hidden from other readers. It is renewed until the message is written.");
    private static final Field<Boolean> REPLAY_NACKS = Field.withDefault(
            InputPolicy.AUTO_REPLAY_NACKS.name(),
            Type.bool(),
            "true",
            "If false, a message that is refused returns to the queue, whose redrive policy then applies.");

    static final Field<Interpolation> URL = Field.required("url", Type.interpolation(), "The queue's URL.");
    static final Field<Optional<Interpolation>> GROUP_ID = Field.optional(
            "message_group_id", Type.interpolation(), "A FIFO queue needs it, and keeps each group in order.");
    static final Field<Optional<Interpolation>> DEDUPLICATION_ID = Field.optional(
            "message_deduplication_id",
            Type.interpolation(),
            "A FIFO queue drops a message whose id it has seen within five minutes.");
    static final Field<Optional<Interpolation>> DELAY_SECONDS =
            Field.optional("delay_seconds", Type.interpolation(), "From 0 to 900.");
    static final Field<MetadataFilter> METADATA = Field.withDefault(
            "metadata",
            MetadataFilter.EXCLUDING,
            "{}",
            "Which metadata become attributes. SQS takes ten, so those are the first ten by name.");
    static final Field<Integer> PER_SEND = Field.withDefault(
            "max_records_per_request", Type.integer(1, 10), "10", "A larger batch takes several requests.");
    static final Field<Integer> MAX_IN_FLIGHT = OutputPolicy.maxInFlightField(64);

    private SqsFields() {}

    static List<Component> components() {
        return List.of(
                Component.input(
                        "aws_sqs",
                        "[Reads a queue](../../guides/connectors.md#sqs). The metadata is the message's attributes, and `sqs_message_id`,"
                                + " `sqs_receipt_handle`, `sqs_approximate_receive_count`, `sqs_sent_timestamp`, `sqs_message_group_id` and the like.",
                        AwsFields.with(
                                SOURCE_URL,
                                DELETE,
                                RESET_VISIBILITY,
                                PER_RECEIVE,
                                MAX_OUTSTANDING,
                                WAIT_SECONDS,
                                MESSAGE_TIMEOUT,
                                REPLAY_NACKS,
                                Field.tuning("update_visibility"),
                                Field.unsupported("custom_request_headers", "")),
                        (config, context) -> new SqsInput(config, context, config.get(REPLAY_NACKS))),
                Component.output(
                        "aws_sqs",
                        "[Writes to a queue](../../guides/connectors.md#sqs). SQS takes only text, and no empty message.",
                        AwsFields.with(
                                URL,
                                GROUP_ID,
                                DEDUPLICATION_ID,
                                DELAY_SECONDS,
                                METADATA,
                                PER_SEND,
                                MAX_IN_FLIGHT,
                                BatchPolicy.FIELD),
                        SqsOutput::new));
    }
}
