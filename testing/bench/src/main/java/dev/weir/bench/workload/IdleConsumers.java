package dev.weir.bench.workload;

import dev.weir.bench.report.Measurement;
import dev.weir.harness.BrokerProcess;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.consumer.CloseOptions;

/** What a broker spends on consumers of one group that wait for records, with one partition each. */
public record IdleConsumers(int consumers, boolean share, Duration phase) implements NodeWorkload {
    static final Duration POLL = Duration.ofMillis(100);

    /** Time for three heartbeats at Kafka's default interval. */
    static final Duration JOINING = Duration.ofSeconds(16);

    private static final String NAME = "quiet";

    @Override
    public List<Measurement> runOn(BrokerProcess broker) throws IOException, InterruptedException, ExecutionException {
        broker.start();
        broker.clients().createTopic(NAME, consumers, Map.of());
        List<Runnable> polls = new ArrayList<>();
        List<Runnable> closes = new ArrayList<>();
        try {
            for (int i = 0; i < consumers; i++) {
                if (share) {
                    var member = broker.clients().shareConsumer(NAME, Map.of());
                    member.subscribe(List.of(NAME));
                    polls.add(() -> member.poll(POLL));
                    closes.add(() -> member.close(Duration.ZERO));
                } else {
                    var member = broker.clients().consumer(Map.of("group.id", NAME, "group.protocol", "consumer"));
                    member.subscribe(List.of(NAME));
                    polls.add(() -> member.poll(POLL));
                    closes.add(() -> member.close(CloseOptions.timeout(Duration.ZERO)));
                }
            }
            pollFor(JOINING.plus(phase), polls);
            var stopwatch = new Stopwatch(broker);
            pollFor(phase, polls);
            return List.of(new Measurement("broker CPU, ms/s", 1000 * stopwatch.cpuSeconds() / stopwatch.seconds()));
        } finally {
            closes.forEach(Runnable::run);
        }
    }

    /** Repeats each on a thread of its own. */
    static void pollFor(Duration time, List<Runnable> polls) throws InterruptedException, ExecutionException {
        try (var tasks = new BackgroundTasks()) {
            polls.forEach(poll -> tasks.start(Duration.ZERO, poll::run));
            tasks.runUntil(System.nanoTime() + time.toNanos());
            tasks.finish();
        }
    }
}
