package dev.weir.bench.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.bench.report.Measurement;
import dev.weir.bloblang.Json;
import dev.weir.bloblang.Mapping;
import dev.weir.bloblang.MessageView;
import dev.weir.harness.Brokers;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Turns JSON documents of 1 KB from bytes into bytes, on one thread of this process. It needs no broker. */
public record MappingRate(boolean withBloblang, Duration phase) implements Workload {
    private static final Mapping FIVE_LINES = Mapping.compile("""
            root = this
            root.place = this.place.uppercase()
            root.class = if this.mag >= 4 { "moderate" } else { "minor" }
            root.station_count = this.stations.length()
            root.url = deleted()""");
    private static final ObjectMapper JACKSON = new ObjectMapper();

    @Override
    public List<Measurement> run(Brokers unused) throws IOException {
        List<byte[]> documents =
                IntStream.range(0, 1000).mapToObj(MappingRate::document).toList();
        String sample =
                JACKSON.readTree(convert(documents.get(0))).path("place").asText();
        if (!sample.equals(withBloblang ? "0 KM NORTH OF HERE" : "0 km north of here")) {
            throw new IllegalStateException("The result is wrong: " + sample);
        }
        rate(documents);
        return List.of(new Measurement("documents/s", rate(documents)));
    }

    private double rate(List<byte[]> documents) throws IOException {
        long startNanos = System.nanoTime();
        long count = 0;
        for (; System.nanoTime() - startNanos < phase.toNanos(); count += documents.size()) {
            for (byte[] document : documents) {
                if (convert(document).length < document.length / 2) {
                    throw new IllegalStateException("The result is cut short");
                }
            }
        }
        return count / Stopwatch.secondsSince(startNanos);
    }

    private byte[] convert(byte[] document) throws IOException {
        return withBloblang
                ? Json.toBytes(
                        FIVE_LINES.map(List.of(MessageView.of(document)), 0).value())
                : JACKSON.writeValueAsBytes(JACKSON.readTree(document));
    }

    private static byte[] document(int n) {
        String stations = IntStream.range(0, 10)
                .mapToObj(i ->
                        "{\"code\":\"ST%03d\",\"network\":\"ak\",\"distance\":%d.25,\"arrival\":%d,\"reviewed\":true}"
                                .formatted(i, n + i, 1517363399000L + n))
                .collect(Collectors.joining(","));
        return "{\"id\":\"ak%08d\",\"mag\":%d.5,\"place\":\"%d km north of here\",\"url\":\"/events/ak%1$08d/summary\",\"felt\":null,\"stations\":[%s]}"
                .formatted(n, n % 7, n, stations)
                .getBytes(UTF_8);
    }
}
