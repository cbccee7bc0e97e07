package dev.weir.systemtests.connectors;

import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.PartialWriteException;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;

/** The output {@code sink}. It keeps the numbers and the metadata of samples, and not their bytes. */
public final class SampleSink {
    public final Queue<Integer> written = new ConcurrentLinkedQueue<>();
    public final Map<Integer, Map<String, Object>> metadata = new ConcurrentHashMap<>();
    public volatile IntPredicate refuses = n -> false;

    /** A write waits at a sample for as long as this is true. */
    public volatile IntPredicate holds = n -> false;

    private final AtomicInteger holding = new AtomicInteger();

    public boolean isHolding() {
        return holding.get() > 0;
    }

    public void acceptAll() {
        refuses = n -> false;
        holds = n -> false;
    }

    Component component() {
        return Component.output("sink", "", Type.block(BatchPolicy.FIELD), (config, context) -> new Output() {
            @Override
            public OutputPolicy policy() {
                return OutputPolicy.of(OutputPolicy.Order.KEPT)
                        .withMaxInFlight(4)
                        .withBatching(config.get(BatchPolicy.FIELD));
            }

            @Override
            public void write(List<Message> batch) throws PartialWriteException, InterruptedException {
                for (int i = 0; i < batch.size(); i++) {
                    int n = Sample.numberIn(batch.get(i));
                    hold(n);
                    if (refuses.test(n)) {
                        throw PartialWriteException.stoppedAt(i, new IOException("refused"));
                    }
                    metadata.put(n, Map.copyOf(batch.get(i).metadata()));
                    written.add(n);
                }
            }
        });
    }

    private void hold(int n) throws InterruptedException {
        while (holds.test(n)) {
            holding.incrementAndGet();
            try {
                Thread.sleep(10);
            } finally {
                holding.decrementAndGet();
            }
        }
    }
}
