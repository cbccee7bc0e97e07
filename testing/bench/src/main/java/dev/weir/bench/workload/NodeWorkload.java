package dev.weir.bench.workload;

import dev.weir.bench.report.Measurement;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Brokers;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ExecutionException;

/** A workload for a cluster of one. */
public interface NodeWorkload extends Workload {
    List<Measurement> runOn(BrokerProcess broker) throws IOException, InterruptedException, ExecutionException;

    @Override
    default List<Measurement> run(Brokers brokers) throws IOException, InterruptedException, ExecutionException {
        return runOn(brokers.nodes().get(0));
    }
}
