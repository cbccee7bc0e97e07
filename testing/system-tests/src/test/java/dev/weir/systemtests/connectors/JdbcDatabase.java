package dev.weir.systemtests.connectors;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A test's own way into a database, past Weir. */
record JdbcDatabase(String url) {
    void execute(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** The first column. */
    List<String> query(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                ResultSet rows = connection.createStatement().executeQuery(sql)) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(1));
            }
            return values;
        }
    }

    void createForSamples(String table) throws SQLException {
        execute("CREATE TABLE " + table + " (n int PRIMARY KEY, k text, padding int)");
    }

    /** Ten to a transaction. */
    void insert(String table, List<Sample> samples) throws SQLException {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            for (int from = 0; from < samples.size(); from += 10) {
                statement.execute(samples.subList(from, Math.min(from + 10, samples.size())).stream()
                        .map(sample -> "(%d, '%s', %d)".formatted(sample.n(), sample.key(), sample.padBytes()))
                        .collect(Collectors.joining(", ", "INSERT INTO " + table + " VALUES ", "")));
            }
        }
    }
}
