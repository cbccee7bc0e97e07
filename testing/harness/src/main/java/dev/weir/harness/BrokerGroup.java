package dev.weir.harness;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;

/** Brokers that need each other to start. */
public record BrokerGroup(List<BrokerProcess> nodes) implements Brokers {
    @Override
    public void start() throws IOException, InterruptedException {
        for (BrokerProcess node : nodes) {
            node.launch();
        }
        for (BrokerProcess node : nodes) {
            node.awaitPort();
        }
        // A topic cannot have a replica on a broker that has not registered yet.
        try (Admin admin = clients().admin()) {
            for (int tries = 0; admin.describeCluster().nodes().get().size() < nodes.size(); tries++) {
                if (tries == 600) {
                    throw new IllegalStateException("The brokers did not find each other:\n" + log());
                }
                Thread.sleep(100);
            }
        } catch (ExecutionException e) {
            throw new IOException("The brokers did not answer:\n" + log(), e);
        }
    }

    @Override
    public Clients clients() {
        return new Clients(nodes.stream().map(BrokerProcess::bootstrapServers).collect(Collectors.joining(",")));
    }

    @Override
    public Duration cpuTime() {
        return nodes.stream()
                .filter(BrokerProcess::isAlive)
                .map(BrokerProcess::cpuTime)
                .reduce(Duration.ZERO, Duration::plus);
    }

    @Override
    public String log() throws IOException {
        StringBuilder text = new StringBuilder();
        for (BrokerProcess node : nodes) {
            text.append(node.log());
        }
        return text.toString();
    }

    @Override
    public void close() {
        nodes.forEach(BrokerProcess::close);
    }
}
