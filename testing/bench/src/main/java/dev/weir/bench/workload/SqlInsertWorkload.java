package dev.weir.bench.workload;

import dev.weir.bench.report.Measurement;
import dev.weir.harness.Brokers;
import dev.weir.harness.PostgresServer;
import dev.weir.pipeline.PipelineConfig;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.LongStream;

/**
 * Inserts JSON events into PostgreSQL on one connection, with a transaction for each 1,000, from this process. Weir's side is
 * a whole pipeline that parses and maps each event, while the other binds values that are ready. It needs no broker.
 */
public record SqlInsertWorkload(boolean withWeir, int batches) implements Workload {
    private static final int BATCH = 1000;
    private static final String PIPELINE = """
            input: {events: {}}
            pipeline: {ordering: none}
            output:
              sql_insert:
                driver: postgres
                dsn: %s
                table: events
                columns: [id, place, mag]
                args_mapping: root = [this.id, this.place, this.mag]
                max_in_flight: 1
                batching: {count: 1000}
            """;

    @Override
    public List<Measurement> run(Brokers unused) throws IOException, InterruptedException {
        try (PostgresServer server = PostgresServer.start();
                Connection connection = DriverManager.getConnection(server.jdbcUrl());
                Statement statement = connection.createStatement()) {
            statement.execute("CREATE TABLE events (id bigint PRIMARY KEY, place text, mag double precision)");
            insert(server);
            statement.execute("TRUNCATE events");
            long startNanos = System.nanoTime();
            insert(server);
            double seconds = Stopwatch.secondsSince(startNanos);
            try (ResultSet count = statement.executeQuery(
                    "SELECT count(*) FROM events WHERE place = id || ' km north of here' AND mag = id % 7 + 0.5")) {
                if (!count.next() || count.getLong(1) != rows()) {
                    throw new IllegalStateException("Rows are missing or wrong");
                }
            }
            return List.of(new Measurement("rows/s", rows() / seconds));
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }

    private long rows() {
        return (long) batches * BATCH;
    }

    private void insert(PostgresServer server) throws SQLException, InterruptedException {
        if (withWeir) {
            throughPipeline(server);
            return;
        }
        try (Connection connection = DriverManager.getConnection(server.jdbcUrl());
                PreparedStatement insert =
                        connection.prepareStatement("INSERT INTO events (id, place, mag) VALUES (?, ?, ?)")) {
            connection.setAutoCommit(false);
            for (long id = 1; id <= rows(); id++) {
                insert.setLong(1, id);
                insert.setString(2, id + " km north of here");
                insert.setDouble(3, (int) (id % 7) + 0.5);
                insert.addBatch();
                if (id % BATCH == 0) {
                    insert.executeBatch();
                    connection.commit();
                }
            }
        }
    }

    private void throughPipeline(PostgresServer server) throws InterruptedException {
        Input events = intake -> {
            for (long first = 1; first <= rows(); first += BATCH) {
                var unused = intake.submit(LongStream.range(first, first + BATCH)
                        .mapToObj(id -> Message.of("{\"id\":" + id + ",\"place\":\"" + id
                                + " km north of here\",\"mag\":" + id % 7 + ".5}"))
                        .toList());
            }
        };
        PipelineConfig.fromText(PIPELINE.formatted(server.dsn()))
                .set("pipeline.max_bytes=4MiB")
                .component(Component.input("events", "", Type.block(), (config, context) -> events))
                .load()
                .start()
                .awaitEnd()
                .ifPresent(failure -> {
                    throw new IllegalStateException(failure);
                });
    }
}
