package dev.weir.bench.workload;

import dev.weir.bench.report.Measurement;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Clients;
import dev.weir.harness.Program;
import dev.weir.harness.RunningProgram;
import dev.weir.harness.ScratchDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.TopicPartition;

/**
 * A program copies a full topic to another. The first two fifths are its warm-up, and the rate is that at which the
 * rest arrives.
 */
public record CopyWorkload(Copier copier, Load load, boolean keepsKeyOrder) implements NodeWorkload {
    static final String FROM = "from";
    /** The name that MirrorMaker gives a copy. */
    static final String TO = "source.from";

    private static final int KEYS = 1000;
    private static final long SAMPLE_MILLIS = 100;
    private static final Duration LONGEST_STANDSTILL = Duration.ofSeconds(90);

    public interface Copier {
        Program prepare(String brokers, Path directory) throws IOException;
    }

    public record Load(int partitions, int recordBytes, int records) {}

    @Override
    public List<Measurement> runOn(BrokerProcess broker) throws IOException, InterruptedException, ExecutionException {
        broker.start();
        Clients clients = broker.clients();
        var script = new RecordScript(clients.createTopic(FROM, load.partitions(), Map.of()), load.recordBytes(), KEYS);
        List<TopicPartition> copies = clients.createTopic(TO, load.partitions(), Map.of());
        try (var writer = new ScriptWriter(clients, script, Map.of(ProducerConfig.BATCH_SIZE_CONFIG, 128 << 10))) {
            writer.write(load.records());
        }
        QuietPeriod.untilQuiet(broker);

        try (var scratch = ScratchDirectory.create();
                var consumer = clients.consumer(Map.of());
                RunningProgram program = copier.prepare(broker.bootstrapServers(), scratch.path())
                        .start(scratch.path().resolve("log"))) {
            consumer.assign(copies);
            long before = awaitCopied(consumer, program, 2L * load.records() / 5);
            var compilers = new CompilerTime(program);
            var copying = new Stopwatch(program::cpuTime);
            // The last records show how a program ends, and not its rate.
            long records = awaitCopied(consumer, program, 19L * load.records() / 20) - before;
            List<Measurement> readings = List.of(
                    new Measurement("records/s", records / copying.seconds()),
                    new Measurement("runner CPU a record, us", 1e6 * copying.cpuSeconds() / records),
                    compilers.share("that CPU"));
            awaitCopied(consumer, program, load.records());
            check(consumer, script);
            return readings;
        }
    }

    private static long awaitCopied(Consumer<?, ?> consumer, RunningProgram program, long wanted)
            throws InterruptedException, IOException {
        long copied = 0;
        for (long movedAtNanos = System.nanoTime(); ; Thread.sleep(SAMPLE_MILLIS)) {
            long now = copied(consumer);
            if (now >= wanted) {
                return now;
            } else if (now > copied) {
                copied = now;
                movedAtNanos = System.nanoTime();
            } else if (!program.isAlive() || System.nanoTime() - movedAtNanos > LONGEST_STANDSTILL.toNanos()) {
                throw new IllegalStateException("The copy stopped at " + copied + " records:\n" + program.log());
            }
        }
    }

    private static long copied(Consumer<?, ?> consumer) {
        return consumer.endOffsets(consumer.assignment()).values().stream()
                .mapToLong(Long::longValue)
                .sum();
    }

    private void check(Consumer<byte[], byte[]> consumer, RecordScript script) {
        BitSet seen = new BitSet();
        for (int left = load.records(); left > 0; ) {
            ConsumerRecords<byte[], byte[]> records = consumer.poll(LONGEST_STANDSTILL);
            if (records.isEmpty()) {
                throw new IllegalStateException(left + " records are missing from the copy");
            }
            for (ConsumerRecord<byte[], byte[]> record : records) {
                int number = script.checkCopy(record);
                if (seen.get(number) || (keepsKeyOrder && number >= KEYS && !seen.get(number - KEYS))) {
                    throw new IllegalStateException("Record " + number + " is repeated or out of order");
                }
                seen.set(number);
            }
            left -= records.count();
        }
        if (copied(consumer) != load.records()) {
            throw new IllegalStateException("The copy ends with repeats");
        }
    }
}
