package dev.weir.bench.workload;

import dev.weir.bench.report.Reading;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Brokers;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ExecutionException;

/** A workload for a cluster of one. */
public interface NodeWorkload extends Workload {
    List<Reading> runOn(BrokerProcess broker) throws IOException, InterruptedException, ExecutionException;

    @Override
    default List<Reading> run(Brokers brokers) throws IOException, InterruptedException, ExecutionException {
        return runOn(brokers.nodes().get(0));
    }
}
