package dev.weir.connectors.kinesis;

import dev.weir.bloblang.Interpolation;
import dev.weir.connectors.aws.AwsFields;
import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.Type;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The config of the Kinesis input and output. */
final class KinesisFields {
    static final Field<List<StreamSelection>> STREAMS = Field.required(
            "streams",
            Type.listOf(Type.string()).convert(StreamSelection::of),
            "Names or ARNs. `NAME:SHARD` reads only that shard, without balancing.");

    static final Field<String> TABLE =
            Field.required("table", Type.string(), "The table of leases and checkpoints. Each pipeline needs its own.");
    static final Field<Boolean> CREATE =
            Field.withDefault("create", Type.bool(), "false", "Create it if it is missing.");
    static final Field<String> BILLING = Field.withDefault(
            "billing_mode",
            Type.choice("PAY_PER_REQUEST", "PROVISIONED"),
            "PAY_PER_REQUEST",
            "For a table that is created.");
    static final Field<Integer> READ_UNITS =
            Field.withDefault("read_capacity_units", Type.integer(0), "0", "If it is provisioned.");
    static final Field<Integer> WRITE_UNITS =
            Field.withDefault("write_capacity_units", Type.integer(0), "0", "If it is provisioned.");
    static final Field<Config> DYNAMODB = Field.required(
            "dynamodb",
            AwsFields.with(TABLE, CREATE, BILLING, READ_UNITS, WRITE_UNITS),
            "Its region, endpoint and credentials are the input's unless it has its own.");

    static final Field<Integer> LIMIT = Field.withDefault(
            "checkpoint_limit",
            Type.integer(1),
            "1024",
            "How many records of a shard may be unacknowledged. It widens to what the output's batches need.");
    static final Field<Duration> COMMIT_PERIOD = period(
            "commit_period",
            "5s",
            "How often to checkpoint, and to look for free shards; at most a third of `lease_period`.");
    static final Field<Duration> REBALANCE_PERIOD =
            period("rebalance_period", "30s", "How often to ask for shards of instances that have more.");
    static final Field<Duration> LEASE_PERIOD = period(
            "lease_period",
            "30s",
            "How long a lease lasts unless it is renewed, and how long a shard that is handed over may drain.");
    static final Field<Boolean> FROM_OLDEST = Field.withDefault(
            "start_from_oldest",
            Type.bool(),
            "true",
            "Where to start with no checkpoint; otherwise at the time of the first start.");
    static final Field<Boolean> DEAGGREGATE = Field.withDefault(
            "deaggregate", Type.bool(), "false", "Open the records that the Kinesis Producer Library has aggregated.");

    static final Field<String> STREAM = Field.required("stream", Type.string(), "A name or an ARN.");
    static final Field<Interpolation> PARTITION_KEY =
            Field.required("partition_key", Type.interpolation(), "From 1 to 256 characters of UTF-8.");
    static final Field<Optional<Interpolation>> HASH_KEY = Field.optional(
            "hash_key", Type.interpolation(), "A number that chooses the shard in place of the key's hash.");
    static final Field<Integer> MAX_IN_FLIGHT = OutputPolicy.maxInFlightField(64);
    static final Field<Integer> MAX_RETRIES = Field.withDefault(
            "max_retries",
            Type.integer(0),
            "0",
            "How often a record that Kinesis refuses is sent again, where the pipeline would not: inside `fallback` or `drop_on`, and"
                    + " behind an input that does not replay. 0 is no limit.");
    static final Field<Duration> INITIAL_INTERVAL =
            Field.withDefault("initial_interval", Type.duration(), "50ms", "The first wait, which then doubles.");
    static final Field<Duration> MAX_INTERVAL =
            Field.withDefault("max_interval", Type.duration(), "5s", "The longest wait.");
    static final Field<Duration> MAX_ELAPSED =
            Field.withDefault("max_elapsed_time", Type.duration(), "30s", "When to give up. 0s is never.");
    static final Field<Config> BACKOFF = Field.withDefault(
            "backoff",
            Type.block(INITIAL_INTERVAL, MAX_INTERVAL, MAX_ELAPSED),
            "{}",
            "The waits between those attempts.");

    private static final Duration PUT_TIME = Duration.ofSeconds(30);

    private KinesisFields() {}

    static List<Component> components() {
        return List.of(
                Component.input(
                        "aws_kinesis",
                        "Reads [Kinesis streams](../../guides/connectors.md#kinesis). Sets the metadata `kinesis_stream`, `kinesis_shard`, `kinesis_partition_key` and `kinesis_sequence_number`.",
                        AwsFields.with(
                                STREAMS,
                                DYNAMODB,
                                LIMIT,
                                COMMIT_PERIOD,
                                REBALANCE_PERIOD,
                                LEASE_PERIOD,
                                FROM_OLDEST,
                                DEAGGREGATE,
                                BatchPolicy.FIELD,
                                InputPolicy.AUTO_REPLAY_NACKS,
                                Field.tuning("steal_grace_period"),
                                Field.unsupported("enhanced_fan_out", "")),
                        (config, context) -> new KinesisInput(config, context)),
                Component.output(
                        "aws_kinesis",
                        "Writes to a [Kinesis stream](../../guides/connectors.md#kinesis). A request has one record of each partition key, since Kinesis keeps no order within one.",
                        AwsFields.with(
                                STREAM,
                                PARTITION_KEY,
                                HASH_KEY,
                                MAX_IN_FLIGHT,
                                BatchPolicy.FIELD,
                                MAX_RETRIES,
                                BACKOFF),
                        (config, context) -> new KinesisOutput(config, context, PUT_TIME)));
    }

    private static Field<Duration> period(String name, String defaultText, String doc) {
        return Field.withDefault(
                name,
                Type.duration().convert(time -> {
                    if (time.toMillis() < 10) {
                        throw new IllegalArgumentException("must be at least 10ms");
                    }
                    return time;
                }),
                defaultText,
                doc);
    }
}
