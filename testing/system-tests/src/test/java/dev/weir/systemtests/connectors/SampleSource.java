package dev.weir.systemtests.connectors;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Type;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;

/** The input {@code samples}, which notes what is acknowledged to it. */
public final class SampleSource {
    public final Set<Integer> acknowledged = ConcurrentHashMap.newKeySet();

    private final BlockingQueue<Sample> offered = new LinkedBlockingQueue<>();

    public void offer(List<Sample> samples) {
        offered.addAll(samples);
    }

    public Component component() {
        return Component.input("samples", "", Type.block(), (config, context) -> intake -> {
            intake.connected();
            while (!intake.isStopping()) {
                Sample sample = offered.take();
                var unused =
                        intake.submit(List.of(Message.of(sample.bytes()))).thenRun(() -> acknowledged.add(sample.n()));
            }
        });
    }
}
