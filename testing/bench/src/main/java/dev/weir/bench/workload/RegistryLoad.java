package dev.weir.bench.workload;

import dev.weir.bench.report.Measurement;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.WeirProcess;
import dev.weir.schemas.SchemaFormat;
import dev.weir.schemas.SchemaText;
import dev.weir.schemas.client.HttpRegistryTransport;
import dev.weir.schemas.client.RegistryClient;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The registry's first answer after a restart, for which it loads its classes and all of {@code _schemas}. */
public record RegistryLoad(int subjects) implements NodeWorkload {
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    @Override
    public List<Measurement> runOn(BrokerProcess broker) throws IOException, InterruptedException {
        broker.start();
        RegistryClient registry = registryOf(broker, 1);
        for (int n = 1; n <= subjects; n++) {
            registry.register("topic" + n + "-value", schema(n), false);
        }
        broker.stop();
        broker.start();
        registry = registryOf(broker, 2);

        long startNanos = System.nanoTime();
        SchemaText last = registry.schemaById(subjects);
        double seconds = Stopwatch.secondsSince(startNanos);
        if (!last.equals(schema(subjects)) || registry.subjects().size() != subjects) {
            throw new IllegalStateException("The registry has lost schemas");
        }
        return List.of(new Measurement("first look-up after a restart, s", seconds));
    }

    /** Waits until the node's log names its HTTP port for that start, counted from 1. */
    static RegistryClient registryOf(BrokerProcess broker, int start) throws IOException, InterruptedException {
        long startNanos = System.nanoTime();
        while (broker.log()
                        .lines()
                        .filter(line -> line.contains("health checks at"))
                        .count()
                < start) {
            if (System.nanoTime() - startNanos > PATIENCE.toNanos()) {
                throw new IllegalStateException("The node has named no HTTP address:\n" + broker.log());
            }
            Thread.sleep(10);
        }
        return new RegistryClient(
                new HttpRegistryTransport(WeirProcess.httpUrl(broker) + "/registry", Optional.empty(), Map.of()));
    }

    private static SchemaText schema(int n) {
        String fields = IntStream.range(0, 20)
                .mapToObj(i -> "{\"name\":\"field" + i + "\",\"type\":[\"null\",\"string\"],\"default\":null}")
                .collect(Collectors.joining(","));
        return new SchemaText(
                SchemaFormat.AVRO, "{\"type\":\"record\",\"name\":\"Event" + n + "\",\"fields\":[" + fields + "]}");
    }
}
