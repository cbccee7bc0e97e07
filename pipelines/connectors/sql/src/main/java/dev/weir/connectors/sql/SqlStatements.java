package dev.weir.connectors.sql;

import dev.weir.bloblang.Mapping;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Makes the statements of each SQL component from its fields. Each method throws {@link IllegalArgumentException} for lint. */
final class SqlStatements {
    private SqlStatements() {}

    static List<SqlQuery> insert(Config config) {
        List<String> columns = config.get(SqlFields.COLUMNS);
        SqlDialect dialect = config.get(SqlFields.DRIVER);
        String sql = "%s INSERT %s INTO %s (%s) VALUES (%s) %s"
                .formatted(
                        unescaped(config, SqlFields.PREFIX),
                        String.join(" ", config.get(SqlFields.OPTIONS)),
                        config.get(SqlFields.TABLE),
                        String.join(", ", columns),
                        IntStream.rangeClosed(1, columns.size())
                                .mapToObj(number -> dialect == SqlDialect.MYSQL ? "?" : "$" + number)
                                .collect(Collectors.joining(", ")),
                        unescaped(config, SqlFields.SUFFIX));
        return List.of(SqlQuery.of(dialect, sql.strip(), Optional.of(config.get(SqlFields.VALUES))));
    }

    /** Benthos numbers each {@code ?} of an insert for PostgreSQL, so its configs write that operator twice. */
    private static String unescaped(Config config, Field<String> field) {
        return config.get(SqlFields.DRIVER).isPostgres() ? config.get(field).replace("??", "?") : config.get(field);
    }

    static List<SqlQuery> select(Config config) {
        Optional<String> where = config.get(SqlFields.WHERE);
        // On lines of their own, so that a comment at the end of one field hides no other.
        String sql = String.join(
                "\n",
                config.get(SqlFields.PREFIX),
                "SELECT " + String.join(", ", config.get(SqlFields.COLUMNS)) + " FROM " + config.get(SqlFields.TABLE),
                where.map(condition -> "WHERE " + condition).orElse(""),
                config.get(SqlFields.SUFFIX));
        return List.of(SqlQuery.withQuestionMarks(config.get(SqlFields.DRIVER), sql, config.get(SqlFields.ARGS)));
    }

    static List<SqlQuery> rawInput(Config config) {
        return List.of(
                SqlQuery.of(config.get(SqlFields.DRIVER), config.get(SqlFields.ONE_QUERY), config.get(SqlFields.ARGS)));
    }

    /** Unless the config says otherwise, only the last statement's result is kept. */
    static List<SqlQuery> rawProcessor(Config config) {
        List<SqlQuery> queries = raw(config, SqlFields.PROCESSOR_QUERIES);
        List<Config> blocks = new ArrayList<>(config.get(SqlFields.PROCESSOR_QUERIES));
        config.get(SqlFields.QUERY).ifPresent(unused -> blocks.add(0, config));
        return IntStream.range(0, queries.size())
                .mapToObj(index -> queries.get(index)
                        .execOnly(blocks.get(index).get(SqlFields.EXEC_ONLY).orElse(index < queries.size() - 1)))
                .toList();
    }

    static List<SqlQuery> rawOutput(Config config) {
        List<SqlQuery> queries = raw(config, SqlFields.OUTPUT_QUERIES);
        List<Config> listed = config.get(SqlFields.OUTPUT_QUERIES);
        boolean conditional =
                listed.stream().anyMatch(next -> next.get(SqlFields.WHEN).isPresent());
        int first = queries.size() - listed.size();
        boolean anyTakesAll = first > 0;
        for (int index = 0; conditional && index < listed.size(); index++) {
            if (anyTakesAll) {
                throw new IllegalArgumentException(
                        "queries[" + index + "] would never run, since a statement before it has no when");
            }
            Optional<Mapping> when = listed.get(index).get(SqlFields.WHEN);
            queries.set(first + index, queries.get(first + index).onlyWhen(when));
            anyTakesAll = when.isEmpty();
        }
        return queries;
    }

    private static List<SqlQuery> raw(Config config, Field<List<Config>> further) {
        SqlDialect dialect = config.get(SqlFields.DRIVER);
        List<SqlQuery> queries = new ArrayList<>();
        config.get(SqlFields.QUERY)
                .ifPresent(sql -> queries.add(SqlQuery.of(dialect, sql, config.get(SqlFields.ARGS))));
        for (Config next : config.get(further)) {
            queries.add(SqlQuery.of(dialect, next.get(SqlFields.ONE_QUERY), next.get(SqlFields.ARGS)));
        }
        if (queries.isEmpty()) {
            throw new IllegalArgumentException("set query or queries");
        }
        return queries;
    }
}
