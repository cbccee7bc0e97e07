package dev.weir.connectors.sql;

import dev.weir.bloblang.Mapping;
import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.Secret;
import dev.weir.pipeline.api.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The config of the SQL outputs. */
final class SqlFields {
    private static final Type<List<String>> STRINGS = Type.listOf(Type.string());
    private static final String ARGS_DOC = "Gives an array, whose values are bound to the parameters.";

    static final Field<SqlDialect> DRIVER =
            Field.required("driver", Type.string().convert(SqlDialect::named), "`postgres`, `pgx` or `sqlite`.");
    static final Field<Secret> DSN = Field.required(
            "dsn",
            Type.secret(),
            "As for the Go driver: `postgres://user:password@host:5432/db?sslmode=disable`, `host=... dbname=...`, or `file:data.db`. The `PG*` variables give what it leaves out.");
    static final Field<List<String>> INIT_FILES = Field.withDefault(
            "init_files",
            STRINGS,
            "[]",
            "Files of statements, or patterns, to run on the first connection. A statement that fails is logged.");
    static final Field<Optional<String>> INIT_STATEMENT =
            Field.optional("init_statement", Type.string(), "The same, after the files.");
    static final Field<Integer> MAX_OPEN = Field.withDefault(
            "conn_max_open", Type.integer(0), "0", "The most connections; with 0, `max_in_flight`. SQLite has one.");
    static final Field<Integer> MAX_IN_FLIGHT = OutputPolicy.maxInFlightField(64);

    private static final Field<String> TABLE = Field.required("table", Type.string(), "The table, as SQL spells it.");
    private static final Field<List<String>> COLUMNS =
            Field.required("columns", STRINGS, "Its columns, as SQL spells them.");
    private static final Field<Mapping> VALUES =
            Field.required("args_mapping", Type.mapping(), "Gives an array with a value for each column.");
    private static final Field<String> PREFIX =
            Field.withDefault("prefix", Type.string(), "", "Stands before `INSERT`.");
    private static final Field<List<String>> OPTIONS =
            Field.withDefault("options", STRINGS, "[]", "Stand after it, such as `OR IGNORE`.");
    private static final Field<String> SUFFIX =
            Field.withDefault("suffix", Type.string(), "", "Stands at the end, such as `ON CONFLICT ...`.");

    private static final Field<Optional<String>> QUERY =
            Field.optional("query", Type.string(), "One statement, with `$1`, `$2` and so on, or in SQLite also `?`.");
    private static final Field<Optional<Mapping>> ARGS = Field.optional("args_mapping", Type.mapping(), ARGS_DOC);
    private static final Field<String> NEXT_QUERY = Field.required("query", Type.string(), "One statement.");
    private static final Field<Optional<Mapping>> WHEN = Field.optional(
            "when",
            Type.mapping(),
            "If any statement has this, a message runs only the first whose condition is true or absent.");
    private static final Field<List<Config>> QUERIES = Field.withDefault(
            "queries",
            Type.listOf(Type.block(NEXT_QUERY, ARGS, WHEN)),
            "[]",
            "More statements, run in order for each message.");

    private record Plan(Config config, Dsn dsn, List<SqlQuery> queries) {}

    private SqlFields() {}

    static List<Component> components() {
        return List.of(
                declare(
                        "sql_insert",
                        "Inserts a row for each message",
                        SqlFields::insert,
                        TABLE,
                        COLUMNS,
                        VALUES,
                        PREFIX,
                        OPTIONS,
                        SUFFIX),
                declare(
                        "sql_raw",
                        "Runs statements for each message",
                        SqlFields::raw,
                        QUERY,
                        ARGS,
                        QUERIES,
                        Field.unsupported(
                                "unsafe_dynamic_query",
                                "Values are always bound as parameters; choose among statements with a switch output.")));
    }

    private static Component declare(
            String name, String doc, Function<Config, List<SqlQuery>> queries, Field<?>... own) {
        List<Field<?>> fields = new ArrayList<>(List.of(DRIVER, DSN));
        fields.addAll(List.of(own));
        fields.addAll(List.of(INIT_FILES, INIT_STATEMENT, MAX_OPEN, MAX_IN_FLIGHT, BatchPolicy.FIELD));
        Stream.of("conn_max_idle", "conn_max_idle_time", "conn_max_life_time", "init_verify_conn")
                .map(Field::tuning)
                .forEach(fields::add);
        Stream.of("secret_name", "iam_enabled", "azure", "region", "endpoint", "credentials")
                .map(field -> Field.unsupported(field, "Put the password in the dsn."))
                .forEach(fields::add);
        return Component.output(
                name,
                doc + ", in [one transaction for each batch](../connectors.md#sql).",
                Type.block(fields)
                        .convertWithVariables((config, variables) -> new Plan(
                                config,
                                Dsn.parse(config.get(DRIVER), config.get(DSN).reveal(), variables),
                                queries.apply(config))),
                (plan, context) -> new SqlOutput(plan.config(), plan.dsn(), plan.queries(), context));
    }

    private static List<SqlQuery> insert(Config config) {
        List<String> columns = config.get(COLUMNS);
        if (columns.isEmpty()) {
            throw new IllegalArgumentException("columns needs at least one entry");
        }
        String sql = "%s INSERT %s INTO %s (%s) VALUES (%s) %s"
                .formatted(
                        unescaped(config, PREFIX),
                        String.join(" ", config.get(OPTIONS)),
                        config.get(TABLE),
                        String.join(", ", columns),
                        IntStream.rangeClosed(1, columns.size())
                                .mapToObj(number -> "$" + number)
                                .collect(Collectors.joining(", ")),
                        unescaped(config, SUFFIX));
        return List.of(SqlQuery.of(config.get(DRIVER), sql.strip(), Optional.of(config.get(VALUES))));
    }

    /** Benthos numbers each {@code ?} of an insert for PostgreSQL, so its configs write that operator twice. */
    private static String unescaped(Config config, Field<String> field) {
        return config.get(DRIVER) == SqlDialect.SQLITE
                ? config.get(field)
                : config.get(field).replace("??", "?");
    }

    private static List<SqlQuery> raw(Config config) {
        List<SqlQuery> queries = new ArrayList<>();
        config.get(QUERY).ifPresent(sql -> queries.add(SqlQuery.of(config.get(DRIVER), sql, config.get(ARGS))));
        config.get(QUERIES)
                .forEach(next -> queries.add(SqlQuery.of(config.get(DRIVER), next.get(NEXT_QUERY), next.get(ARGS))
                        .onlyWhen(next.get(WHEN))));
        if (queries.isEmpty()) {
            throw new IllegalArgumentException("set query or queries");
        }
        List<Config> listed = config.get(QUERIES);
        boolean anyTakesAll = config.get(QUERY).isPresent();
        if (listed.stream().anyMatch(next -> next.get(WHEN).isPresent())) {
            for (int index = 0; index < listed.size(); index++) {
                if (anyTakesAll) {
                    throw new IllegalArgumentException(
                            "queries[" + index + "] would never run, since a statement before it has no when");
                }
                anyTakesAll = listed.get(index).get(WHEN).isEmpty();
            }
        }
        return queries;
    }
}
