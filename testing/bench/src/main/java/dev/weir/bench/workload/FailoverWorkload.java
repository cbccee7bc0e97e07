package dev.weir.bench.workload;

import dev.weir.bench.report.Measurement;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Brokers;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.ProducerConfig;

/** Kills a partition's leader, and times the next write to it. */
public record FailoverWorkload() implements Workload {
    private static final int WARM_UP_RECORDS = 2000;

    @Override
    public List<Measurement> run(Brokers brokers) throws IOException, InterruptedException, ExecutionException {
        brokers.start();
        var script = new RecordScript(brokers.clients().createTopic("failover", 1, Map.of()), 100);
        try (var writer = new ScriptWriter(brokers.clients(), script, Map.of(ProducerConfig.LINGER_MS_CONFIG, 0))) {
            writer.write(WARM_UP_RECORDS);
            QuietPeriod.untilQuiet(brokers);
            BrokerProcess leader = brokers.nodes().get(leaderOf(brokers) - 1);

            long killedAtNanos = System.nanoTime();
            leader.kill();
            writer.write(1);
            var reading =
                    new Measurement("kill -9 to the next acknowledgement, s", Stopwatch.secondsSince(killedAtNanos));
            try (var reader = new ScriptReader(brokers.clients(), script)) {
                reader.read(WARM_UP_RECORDS + 1);
            }
            return List.of(reading);
        }
    }

    private static int leaderOf(Brokers brokers) throws InterruptedException, ExecutionException {
        try (Admin admin = brokers.clients().admin()) {
            return admin.describeTopics(List.of("failover"))
                    .allTopicNames()
                    .get()
                    .values()
                    .iterator()
                    .next()
                    .partitions()
                    .get(0)
                    .leader()
                    .id();
        }
    }
}
