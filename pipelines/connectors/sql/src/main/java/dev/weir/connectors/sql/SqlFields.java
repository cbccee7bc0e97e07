package dev.weir.connectors.sql;

import dev.weir.bloblang.Mapping;
import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.Secret;
import dev.weir.pipeline.api.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** The config of the SQL components. */
final class SqlFields {
    private static final Type<List<String>> STRINGS = Type.listOf(Type.string());
    private static final String ARGS_DOC = "Gives an array, whose values are bound to the parameters.";
    private static final String QUERY_DOC =
            "One statement. Its parameters are `$1`, `$2` and so on in PostgreSQL, `?` in MySQL, and either in SQLite.";

    static final Field<SqlDialect> DRIVER = Field.required(
            "driver", Type.string().convert(SqlDialect::named), "`postgres`, `pgx`, `mysql` or `sqlite`.");
    static final Field<Secret> DSN = Field.required(
            "dsn",
            Type.secret(),
            "As for the Go driver: `postgres://user:password@host:5432/db?sslmode=disable`, `host=... dbname=...`, `user:password@tcp(host:3306)/db` or `file:data.db`. For PostgreSQL the `PG*` variables give what it leaves out.");
    static final Field<List<String>> INIT_FILES = Field.withDefault(
            "init_files",
            STRINGS,
            "[]",
            "Files of statements, or patterns, to run on the first connection. A statement that fails is logged.");
    static final Field<Optional<String>> INIT_STATEMENT =
            Field.optional("init_statement", Type.string(), "The same, after the files.");
    static final Field<Integer> MAX_OPEN = Field.withDefault(
            "conn_max_open",
            Type.integer(0),
            "0",
            "The most connections; with 0, one for each batch that is under way. SQLite has one.");
    static final Field<Integer> MAX_IN_FLIGHT = OutputPolicy.maxInFlightField(64);

    static final Field<String> TABLE = Field.required("table", Type.string(), "The table, as SQL spells it.");
    static final Field<List<String>> COLUMNS = Field.required(
            "columns",
            STRINGS.convert(columns -> {
                if (columns.isEmpty()) {
                    throw new IllegalArgumentException("it needs at least one entry");
                }
                return columns;
            }),
            "Its columns, as SQL spells them.");
    static final Field<Mapping> VALUES =
            Field.required("args_mapping", Type.mapping(), "Gives an array with a value for each column.");
    static final Field<String> PREFIX = Field.withDefault("prefix", Type.string(), "", "Stands before the statement.");
    static final Field<List<String>> OPTIONS =
            Field.withDefault("options", STRINGS, "[]", "Stand after `INSERT`, such as `OR IGNORE`.");
    static final Field<String> SUFFIX = Field.withDefault(
            "suffix", Type.string(), "", "Stands at the end, such as `ON CONFLICT ...` or `ORDER BY ...`.");
    static final Field<Optional<String>> WHERE =
            Field.optional("where", Type.string(), "A condition, with `?` for each parameter, whatever the driver.");

    static final Field<Optional<String>> QUERY = Field.optional("query", Type.string(), QUERY_DOC);
    static final Field<String> ONE_QUERY = Field.required("query", Type.string(), QUERY_DOC);
    static final Field<Optional<Mapping>> ARGS = Field.optional("args_mapping", Type.mapping(), ARGS_DOC);
    static final Field<Optional<Mapping>> WHEN = Field.optional(
            "when",
            Type.mapping(),
            "If any statement has this, a message runs only the first whose condition is true or absent.");
    static final Field<Optional<Boolean>> EXEC_ONLY = Field.optional(
            "exec_only", Type.bool(), "Leave the message as it is. By default every statement but the last does.");
    static final Field<List<Config>> OUTPUT_QUERIES = queries(WHEN);
    static final Field<List<Config>> PROCESSOR_QUERIES = queries(EXEC_ONLY);

    private static final Field<Void> DYNAMIC = Field.unsupported(
            "unsafe_dynamic_query", "Values are always bound as parameters; choose among statements with a switch.");

    private SqlFields() {}

    static List<Component> components() {
        List<Field<?>> insert = List.of(TABLE, COLUMNS, VALUES, PREFIX, OPTIONS, SUFFIX);
        List<Field<?>> select = List.of(TABLE, COLUMNS, WHERE, ARGS, PREFIX, SUFFIX);
        String rows = "Makes a message of [each row](../../guides/connectors.md#reading-rows) of a %s, and then ends.";
        String batches = ", in [one transaction for each batch](../../guides/connectors.md#sql).";
        return List.of(
                Component.input(
                        "sql_select",
                        rows.formatted("table"),
                        plan(SqlStatements::select, select, InputPolicy.AUTO_REPLAY_NACKS),
                        SqlInput::new),
                Component.input(
                        "sql_raw",
                        rows.formatted("query"),
                        plan(SqlStatements::rawInput, List.of(ONE_QUERY, ARGS), InputPolicy.AUTO_REPLAY_NACKS),
                        SqlInput::new),
                Component.processor(
                        "sql_select",
                        "Replaces each message with an array of [the rows](../../guides/connectors.md#reading-rows) that it selects.",
                        plan(SqlStatements::select, select),
                        (plan, context) -> new SqlProcessor(plan, false, context)),
                Component.processor(
                        "sql_raw",
                        "Runs statements for each message in one transaction, and replaces it with an array of [the rows](../../guides/connectors.md#reading-rows) of the result.",
                        plan(SqlStatements::rawProcessor, List.of(QUERY, ARGS, EXEC_ONLY, PROCESSOR_QUERIES, DYNAMIC)),
                        (plan, context) -> new SqlProcessor(plan, false, context)),
                Component.processor(
                        "sql_insert",
                        "Inserts a row for each message, and leaves the message as it is. If the database refuses a row, it stores none of the batch, and all of it is flagged.",
                        plan(SqlStatements::insert, insert),
                        (plan, context) -> new SqlProcessor(plan, true, context)),
                Component.output(
                        "sql_insert",
                        "Inserts a row for each message" + batches,
                        plan(SqlStatements::insert, insert, MAX_IN_FLIGHT, BatchPolicy.FIELD),
                        SqlOutput::new),
                Component.output(
                        "sql_raw",
                        "Runs statements for each message" + batches,
                        plan(
                                SqlStatements::rawOutput,
                                List.of(QUERY, ARGS, OUTPUT_QUERIES, DYNAMIC),
                                MAX_IN_FLIGHT,
                                BatchPolicy.FIELD),
                        SqlOutput::new));
    }

    private static Field<List<Config>> queries(Field<?> own) {
        return Field.withDefault(
                "queries",
                Type.listOf(Type.block(ONE_QUERY, ARGS, own)),
                "[]",
                "More statements, run in order for each message.");
    }

    private static Type<SqlPlan> plan(Function<Config, List<SqlQuery>> queries, List<Field<?>> own, Field<?>... last) {
        List<Field<?>> fields = new ArrayList<>(List.of(DRIVER, DSN));
        fields.addAll(own);
        fields.addAll(List.of(INIT_FILES, INIT_STATEMENT, MAX_OPEN));
        fields.addAll(List.of(last));
        Stream.of("conn_max_idle", "conn_max_idle_time", "conn_max_life_time", "init_verify_conn")
                .map(Field::tuning)
                .forEach(fields::add);
        Stream.of("secret_name", "iam_enabled", "azure", "region", "endpoint", "credentials")
                .map(field -> Field.unsupported(field, "Put the password in the dsn."))
                .forEach(fields::add);
        return Type.block(fields)
                .convertWithVariables((config, variables) -> new SqlPlan(
                        config,
                        config.get(DRIVER),
                        Dsn.parse(config.get(DRIVER), config.get(DSN).reveal(), variables),
                        queries.apply(config)));
    }
}
