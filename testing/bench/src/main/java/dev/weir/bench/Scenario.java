package dev.weir.bench;

import dev.weir.bench.report.ColumnPair;
import dev.weir.bench.workload.Workload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * A row of the benchmark, and what it compares.
 *
 * @param sides the subject, then its baseline if it has one
 */
record Scenario(String name, List<Side> sides) {
    record Side(Contender contender, Workload workload) {}

    /** One workload on each broker. */
    Scenario(String name, Workload workload, Contender... contenders) {
        this(
                name,
                Stream.of(contenders)
                        .map(contender -> new Side(contender, workload))
                        .toList());
    }

    Scenario(String name, Side subject, Side baseline) {
        this(name, List.of(subject, baseline));
    }

    /** Alternates, so that neither side always runs on the machine as the other left it. */
    List<Side> inOrderOf(int round) {
        List<Side> order = new ArrayList<>(sides);
        Collections.rotate(order, round - 1);
        return order;
    }

    ColumnPair pairing() {
        return new ColumnPair(
                name, sides.stream().map(side -> side.contender().name()).toList());
    }
}
