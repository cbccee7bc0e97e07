package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Program;
import dev.weir.harness.RunningProgram;
import dev.weir.harness.S3Server;
import dev.weir.harness.WeirProcess;
import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.api.Message;
import dev.weir.schemas.JsonForm;
import dev.weir.schemas.SchemaFormat;
import dev.weir.schemas.SchemaText;
import dev.weir.schemas.client.RegistryClient;
import dev.weir.schemas.client.RegistryRecords;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import software.amazon.awssdk.services.s3.S3Client;

/** DuckDB reads Weir's Parquet files, and Weir reads DuckDB's. */
class ParquetInterop {
    private static final String ORDER = """
            {"type": "record", "name": "Order", "fields": [
              {"name": "id", "type": "long"},
              {"name": "price", "type": {"type": "bytes", "logicalType": "decimal", "precision": 22, "scale": 2}},
              {"name": "placed", "type": {"type": "long", "logicalType": "timestamp-micros"}},
              {"name": "due", "type": {"type": "int", "logicalType": "date"}},
              {"name": "token", "type": "bytes"},
              {"name": "note", "type": ["null", "string"]},
              {"name": "lines", "type": {"type": "array", "items": {"type": "record", "name": "Line", "fields": [{"name": "sku", "type": "string"}]}}},
              {"name": "counts", "type": {"type": "map", "values": "int"}}]}""";

    @TempDir
    Path directory;

    /** The first column of each row, as text. */
    private static List<String> duckDb(String sql) throws Exception {
        return Program.of(Provided.installed("schemas") + "/python/bin/python", "-c", """
                import duckdb, sys
                db = duckdb.connect(config={"autoinstall_known_extensions": False})
                for row in db.execute(sys.argv[1]).fetchall():
                    print(row[0])""", sql)
                .withVariable("TZ", "UTC")
                .run()
                .orThrow()
                .lines()
                .toList();
    }

    @Test
    void theExampleTakesAvroFromATopicToTypedColumnsInS3() throws Exception {
        try (S3Server server = S3Server.start(directory);
                S3Client s3 = server.client();
                BrokerProcess broker = WeirProcess.serve(WeirProcess.fromClassPath(), directory)) {
            broker.start();
            server.createBucket("orders");
            String url = await().atMost(Topics.PATIENCE)
                    .ignoreExceptions()
                    .until(
                            () -> WeirProcess.httpUrl(broker) + "/registry",
                            found -> RegistryTest.clientOf(found).subjects().isEmpty());
            RegistryClient registry = RegistryTest.clientOf(url);
            byte[] order = new RegistryRecords(registry, JsonForm.PLAIN)
                    .byId(registry.register("orders-value", new SchemaText(SchemaFormat.AVRO, ORDER), false))
                    .encode("""
                    {"id": 9007199254740993, "price": -12345678901234567890.10, "placed": "2024-02-29T13:00:00.000001Z", "due": "2024-03-01",
                     "token": "AP8=", "note": null, "lines": [{"sku": "ä"}], "counts": {"a": 1}}""".getBytes(UTF_8));
            try (var producer = broker.clients().producer(Map.of())) {
                for (int i = 0; i < 100; i++) {
                    var unused = producer.send(new ProducerRecord<>("orders", order));
                }
            }
            Program example = Aws.example("avro-to-parquet", broker)
                    .withVariable("REGISTRY", url)
                    .withVariable("S3_ENDPOINT", server.endpoint())
                    .withVariable("PERIOD", "1s");
            try (RunningProgram weir = example.start(directory.resolve("log"))) {
                await().atMost(Topics.PATIENCE)
                        .untilAsserted(() -> assertThat(Topics.committed(broker.clients(), "to-parquet"))
                                .as(weir.log())
                                .isEqualTo(100));
            }
            for (var object :
                    s3.listObjectsV2(request -> request.bucket("orders")).contents()) {
                s3.getObject(
                        request -> request.bucket("orders").key(object.key()),
                        directory.resolve(object.key().replace('/', '-')));
            }
        }

        String files = "'" + directory + "/*.parquet'";
        assertThat(duckDb("select column_type from (describe from " + files + ")"))
                .containsExactly(
                        "BIGINT",
                        "DECIMAL(22,2)",
                        "TIMESTAMP WITH TIME ZONE",
                        "DATE",
                        "BLOB",
                        "VARCHAR",
                        "STRUCT(sku VARCHAR)[]",
                        "MAP(VARCHAR, INTEGER)");
        assertThat(duckDb(
                        "select concat_ws(' ', id, price, placed, due, hex(token), note is null, lines[1].sku, counts) from "
                                + files))
                .hasSize(100)
                .containsOnly(
                        "9007199254740993 -12345678901234567890.10 2024-02-29 13:00:00.000001+00 2024-03-01 00FF true ä {a=1}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "compression snappy",
                "compression zstd, parquet_version v2",
                "compression lz4_raw, row_group_size 2048"
            })
    void duckDbsFilesAreRead(String options) throws Exception {
        Path file = directory.resolve("rows.parquet");
        duckDb("""
                copy (select range as n, 18446744073709551615::ubigint as big, 1.50::decimal(30, 2) as price, timestamp '2024-02-29 13:00:00.5' as placed,
                  [1, null] as list, map {'a': {'b': 'ä'}} as byName, null::int as nothing from range(5000)) to '%s' (%s)""".formatted(file, options));
        try (var tester = new ComponentTester()) {
            List<Message> rows = tester.processor("parquet_decode: {handle_logical_types: v2}")
                    .process(List.of(Message.of(Files.readAllBytes(file))))
                    .get(0);
            assertThat(rows.get(0).error()).isNull();
            assertThat(rows).hasSize(5000).last().extracting(Message::text).isEqualTo("""
                    {"big":18446744073709551615,"byName":{"a":{"b":"ä"}},"list":[1,null],"n":4999,"nothing":null,"placed":"2024-02-29T13:00:00.5","price":1.50}""");
        }
    }
}
