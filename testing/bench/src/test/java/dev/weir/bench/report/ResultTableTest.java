package dev.weir.bench.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ResultTableTest {
    @Test
    void percentilesUseTheNearestRank() {
        long[] descending = LongStream.rangeClosed(1, 200).map(i -> 201 - i).toArray();

        assertThat(Statistics.percentile(descending, 50)).isEqualTo(100);
        assertThat(Statistics.percentile(descending, 99)).isEqualTo(198);
        assertThat(Statistics.percentile(new long[] {3, 1, 2}, 99)).isEqualTo(3);
    }

    @Test
    void theRatioIsOfTheMediansAndAMissingSideGivesNone() {
        var results = new ResultTable();
        DoubleStream.of(900, 100, 300).forEach(value -> results.add("bulk", "A", new Measurement("MB/s", value)));
        DoubleStream.of(1000, 800).forEach(value -> results.add("bulk", "B", new Measurement("MB/s", value)));
        results.add("tail", "B", new Measurement("ms", 12_345.6));
        results.add("idle", "A", new Measurement("s", 0.012345));
        results.add("idle", "B", new Measurement("s", 0));
        results.add("alone", "C", new Measurement("s", 2));
        List<String> both = List.of("A", "B");

        assertThat(results.markdown(List.of(
                        new ColumnPair("bulk", both),
                        new ColumnPair("alone", List.of("C")),
                        new ColumnPair("tail", both),
                        new ColumnPair("idle", both))))
                .isEqualTo("""
                        | Workload | Measure | A | B | Ratio |
                        |---|---|--:|--:|--:|
                        | `bulk` | MB/s | 300 (100 to 900) | 900 (800 to 1000) | 0.333 |
                        | `tail` | ms | - | 12300 | - |
                        | `idle` | s | 0.0123 | 0 | - |

                        | Workload | Measure | C |
                        |---|---|--:|
                        | `alone` | s | 2 |
                        """);
    }
}
