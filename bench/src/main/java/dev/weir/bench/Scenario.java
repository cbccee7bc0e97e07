package dev.weir.bench;

import dev.weir.bench.report.Pairing;
import dev.weir.bench.workload.Workload;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * A workload and the brokers that it compares.
 *
 * @param contenders the subject, then its baseline if it has one
 */
record Scenario(String name, Workload workload, List<Contender> contenders) {
    Scenario(String name, Workload workload, Contender... contenders) {
        this(name, workload, List.of(contenders));
    }

    /** Alternates, so that neither side always runs on the machine as the other left it. */
    List<Contender> inOrderOf(int round) {
        List<Contender> order = new ArrayList<>(contenders);
        Collections.rotate(order, round - 1);
        return order;
    }

    Pairing pairing() {
        return new Pairing(name, contenders.stream().map(Contender::name).toList());
    }
}
