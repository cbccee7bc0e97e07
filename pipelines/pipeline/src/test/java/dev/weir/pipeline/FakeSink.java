package dev.weir.pipeline;

import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.PartialWriteException;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/** A destination that can refuse whole batches or single records. */
final class FakeSink {
    final List<Sample> written = new ArrayList<>();
    final List<List<Message>> batches = new ArrayList<>();
    Predicate<List<Sample>> refusesBatch = batch -> false;
    Predicate<Sample> refusesRecord = sample -> false;
    Duration writeTime = Duration.ZERO;
    int attempts;

    /** Connecting fails too, and takes as long as a write. */
    boolean isDown;

    private final Simulation simulation;

    FakeSink(Simulation simulation) {
        this.simulation = simulation;
    }

    Output with(OutputPolicy policy) {
        return new Output() {
            @Override
            public OutputPolicy policy() {
                return policy;
            }

            @Override
            public void connect() throws ConnectException {
                if (isDown) {
                    simulation.spend(writeTime);
                    throw new ConnectException("refused");
                }
            }

            @Override
            public void write(List<Message> batch) throws Exception {
                connect();
                FakeSink.this.write(batch, policy.order());
            }
        };
    }

    List<Integer> batchSizes() {
        return batches.stream().map(List::size).toList();
    }

    /** Strictly, so that it also finds a record that was written twice. */
    void assertInOrderOf(Function<Sample, ?> key) {
        Map<Object, Sample> last = new HashMap<>();
        for (Sample sample : written) {
            Sample before = last.put(key.apply(sample), sample);
            if (before != null && before.rank() >= sample.rank()) {
                throw new AssertionError(sample + " was written after " + before);
            }
        }
    }

    private void write(List<Message> batch, OutputPolicy.Order order) throws Exception {
        attempts++;
        simulation.spend(writeTime);
        if (refusesBatch.test(
                batch.stream().flatMap(message -> Sample.in(message).stream()).toList())) {
            throw new IOException("the sink is down");
        }
        batches.add(batch);
        Map<Integer, Exception> failures = new HashMap<>();
        for (int i = 0; i < batch.size(); i++) {
            if (!refusesRecord.test(Sample.of(batch.get(i)))) {
                written.addAll(Sample.in(batch.get(i)));
            } else if (order == OutputPolicy.Order.KEPT) {
                throw PartialWriteException.stoppedAt(i, new IOException("refused"));
            } else {
                failures.put(i, new IOException("refused"));
            }
        }
        if (!failures.isEmpty()) {
            throw new PartialWriteException(failures);
        }
    }
}
