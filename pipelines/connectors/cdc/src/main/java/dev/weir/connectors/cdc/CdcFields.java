package dev.weir.connectors.cdc;

import dev.weir.connectors.sql.Dsn;
import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Secret;
import dev.weir.pipeline.api.Type;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The config of {@code postgres_cdc}. */
final class CdcFields {
    private static final Type<String> IDENTIFIER = Type.string().convert(CdcFields::identifier);

    private static final Field<Secret> DSN = Field.required(
            "dsn",
            Type.secret(),
            "As for [the driver `pgx`](../../guides/connectors.md#connecting-to-postgresql). The role needs `REPLICATION`.");
    static final Field<String> SCHEMA = Field.required(
            "schema", IDENTIFIER, "The schema of the tables. Double quotes keep a name's case, as in SQL.");
    static final Field<List<String>> TABLES = Field.withDefault(
            "tables", Type.listOf(IDENTIFIER), "[]", "With none, every table of the database, in whatever schema.");
    static final Field<Optional<String>> SLOT_NAME = Field.optional(
            "slot_name",
            Type.string().convert(CdcFields::slotName),
            "The replication slot, which is created if it is missing. The server keeps its log until the slot has been read. Only a `temporary_slot` needs no name.");
    static final Field<Boolean> TEMPORARY_SLOT = Field.withDefault(
            "temporary_slot",
            Type.bool(),
            "false",
            "The slot ends with its connection, so changes until the next one are **missed**.");
    static final Field<Boolean> STREAM_SNAPSHOT = Field.withDefault(
            "stream_snapshot", Type.bool(), "false", "When the slot is new, first read the rows that the tables have.");
    static final Field<Boolean> TRANSACTION_MARKERS = Field.withDefault(
            "include_transaction_markers",
            Type.bool(),
            "false",
            "Put a `begin` and a `commit` message around each transaction, and keep all messages in one order.");
    static final Field<Optional<String>> UNCHANGED_TOAST_VALUE = Field.optional(
            "unchanged_toast_value",
            Type.string(),
            "Stands for a large value that an update left alone, which the log omits. Without it, the value is read from the table.");
    static final Field<Integer> CHECKPOINT_LIMIT = Field.withDefault(
            "checkpoint_limit",
            Type.integer(1),
            "1024",
            "How many changes may be unacknowledged, unless the output's batches need more.");
    static final Field<Duration> MONITOR_INTERVAL = Field.withDefault(
            "pg_wal_monitor_interval",
            Type.duration(),
            "3s",
            "How often the metric `postgres_replication_lag_bytes` is measured.");

    private record Plan(Config config, Dsn dsn) {}

    private CdcFields() {}

    static List<Component> components() {
        List<Field<?>> fields = new ArrayList<>(List.of(
                DSN,
                SCHEMA,
                TABLES,
                SLOT_NAME,
                TEMPORARY_SLOT,
                STREAM_SNAPSHOT,
                TRANSACTION_MARKERS,
                UNCHANGED_TOAST_VALUE,
                CHECKPOINT_LIMIT,
                MONITOR_INTERVAL,
                InputPolicy.AUTO_REPLAY_NACKS,
                BatchPolicy.FIELD,
                Field.unsupported("tls", "Put sslmode, sslrootcert, sslcert and sslkey in the dsn."),
                Field.unsupported("aws", "Put the password in the dsn."),
                Field.unsupported("signal_table_name", "")));
        Stream.of(
                        "snapshot_batch_size",
                        "snapshot_memory_safety_factor",
                        "max_parallel_snapshot_tables",
                        "pg_standby_timeout",
                        "heartbeat_interval")
                .map(Field::tuning)
                .forEach(fields::add);
        Type<Plan> type = Type.block(fields)
                .convertWithVariables((config, variables) ->
                        new Plan(withSlot(config), Dsn.ofPgx(config.get(DSN).reveal(), variables)));
        Component.Factory<Plan, Input> factory = (plan, context) -> new CdcInput(plan.config(), plan.dsn(), context);
        return List.of(
                Component.input(
                        "postgres_cdc",
                        "Reads [the changes of PostgreSQL tables](../../guides/connectors.md#changes-from-postgresql), in order for each row. A message is"
                                + " the row, with the metadata `table` and `operation`, and for a change `lsn`, `commit_ts_ms` and `before`.",
                        type,
                        factory),
                Component.input("pg_stream", "The older name of `postgres_cdc`.", type, factory));
    }

    /**
     * No name can be derived for a lasting slot. Two pipelines that came to the same one would each miss what the other
     * has confirmed, and an edit that changed it would leave the old slot to fill the server's disk.
     */
    private static Config withSlot(Config config) {
        if (!config.isSet(SLOT_NAME) && !config.get(TEMPORARY_SLOT)) {
            throw new IllegalArgumentException(
                    "postgres_cdc needs a slot_name of its own, by which it finds its place after a restart, or temporary_slot: true");
        }
        return config;
    }

    /** The name as the catalog has it. */
    private static String identifier(String written) {
        if (written.matches("\"([^\"]|\"\")+\"")) {
            return written.substring(1, written.length() - 1).replace("\"\"", "\"");
        } else if (!written.matches("[\\p{L}_][\\p{L}\\d_$]*")) {
            throw new IllegalArgumentException(
                    "expected one name, without a schema, and in double quotes if SQL needs them");
        }
        return Pattern.compile("[A-Z]")
                .matcher(written)
                .replaceAll(letter -> letter.group().toLowerCase(Locale.ROOT));
    }

    /** PostgreSQL allows 63 characters, and the publication's name is 13 longer. */
    private static String slotName(String written) {
        if (!written.matches("\\w{1,50}")) {
            throw new IllegalArgumentException("expected up to 50 letters, digits and underscores");
        }
        return written.toLowerCase(Locale.ROOT);
    }
}
