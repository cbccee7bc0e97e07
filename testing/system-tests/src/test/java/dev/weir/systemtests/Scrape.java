package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.HttpCalls;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/** One answer of a node's {@code /metrics}. */
public record Scrape(String text) {
    public static Scrape of(String httpUrl) throws IOException, InterruptedException {
        return new Scrape(HttpCalls.get(httpUrl + "/metrics").body());
    }

    /** The values of a metric's series that have all these labels, each given as {@code name=value}. */
    public List<Double> values(String metric, String... labels) {
        return text.lines()
                .filter(line -> line.startsWith(metric + " ") || line.startsWith(metric + "{"))
                .filter(line -> Stream.of(labels).allMatch(label -> line.contains(label.replace("=", "=\"") + "\"")))
                .map(line -> Double.valueOf(line.substring(line.lastIndexOf(' ') + 1)))
                .toList();
    }

    /** There must be such a series. */
    public double sum(String metric, String... labels) {
        List<Double> values = values(metric, labels);
        assertThat(values).as("%s%s", metric, List.of(labels)).isNotEmpty();
        return values.stream().mapToDouble(Double::doubleValue).sum();
    }
}
