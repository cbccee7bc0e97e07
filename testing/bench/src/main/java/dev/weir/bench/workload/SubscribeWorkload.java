package dev.weir.bench.workload;

import dev.weir.bench.report.Measurement;
import dev.weir.bench.report.Statistics;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Clients;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.stream.LongStream;
import org.apache.kafka.clients.consumer.ConsumerConfig;

/** From {@code subscribe} to the first record, for one new group after another, in each group protocol. */
public record SubscribeWorkload(int groups) implements NodeWorkload {
    private static final int PARTITIONS = 4;

    @Override
    public List<Measurement> runOn(BrokerProcess broker) throws IOException, InterruptedException, ExecutionException {
        broker.start();
        var script = new RecordScript(broker.clients().createTopic("news", PARTITIONS, Map.of()), 100);
        try (var writer = new ScriptWriter(broker.clients(), script, Map.of())) {
            writer.write(PARTITIONS);
        }
        List<Measurement> readings = new ArrayList<>();
        for (String protocol : List.of("classic", "consumer")) {
            measure(broker.clients(), script, protocol);
            QuietPeriod.untilQuiet(broker);
            long[] nanos = measure(broker.clients(), script, protocol);
            readings.add(new Measurement(protocol + " protocol, p50, ms", Statistics.percentile(nanos, 50) / 1e6));
        }
        return readings;
    }

    private long[] measure(Clients clients, RecordScript script, String protocol) {
        return LongStream.generate(() -> {
                    var consumer = clients.consumer(Map.of(
                            ConsumerConfig.GROUP_ID_CONFIG,
                            UUID.randomUUID().toString(),
                            ConsumerConfig.GROUP_PROTOCOL_CONFIG,
                            protocol,
                            ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG,
                            10));
                    try (consumer) {
                        long startNanos = System.nanoTime();
                        consumer.subscribe(List.of("news"));
                        script.check(
                                consumer.poll(Duration.ofMinutes(1)).iterator().next());
                        return System.nanoTime() - startNanos;
                    }
                })
                .limit(groups)
                .toArray();
    }
}
