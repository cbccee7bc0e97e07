package dev.weir.bench.workload;

import dev.weir.bench.report.Measurement;
import dev.weir.harness.Brokers;
import dev.weir.harness.Clients;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.Uuid;

/** {@link TailWorkload} on one partition, in a fetch session whose other partitions are empty and stay so. */
public record WakeUp(int partitions, Duration phase) implements Workload {
    private static final int RECORDS_PER_SECOND = 1000;

    /** Long enough to include what a wide node does only once a minute. */
    private static final int PHASES = 8;

    @Override
    public List<Measurement> run(Brokers brokers) throws IOException, InterruptedException, ExecutionException {
        brokers.start();
        Clients clients = brokers.clients();
        Map<Uuid, Integer> idleTopics = new HashMap<>();
        try (Admin admin = clients.admin()) {
            for (int left = partitions - 1; left > 0; left -= ManyPartitions.MOST_IN_A_TOPIC) {
                var topic = new NewTopic("idle-" + left, Math.min(left, ManyPartitions.MOST_IN_A_TOPIC), (short) 1);
                idleTopics.put(
                        admin.createTopics(List.of(topic)).topicId(topic.name()).get(), topic.numPartitions());
            }
        }
        try (var topic = new TailedTopic(clients, 1, 1, script -> new SessionReader(clients, script, idleTopics))) {
            return TailWorkload.measure(brokers, topic, RECORDS_PER_SECOND, phase, phase.multipliedBy(PHASES));
        }
    }
}
