package dev.weir.cli.produce;

import dev.weir.admin.TopicAdmin;
import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.client.RegistryOptions;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.ProgressReporter;
import dev.weir.cli.terminal.TableOutput;
import dev.weir.cli.terminal.Terminal;
import dev.weir.schemas.InvalidSchema;
import dev.weir.schemas.JsonForm;
import dev.weir.schemas.client.RegistryFailure;
import dev.weir.schemas.client.RegistryRecords;
import dev.weir.schemas.client.SubjectVersion;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "produce",
        description =
                "Write each line of a file, or of standard input, as one record. A CSV row becomes a JSON object.",
        footer = {
            "  echo hello | weir topic produce greetings",
            "  weir topic produce quakes quakes.jsonl --key-field net",
            "  weir topic produce orders orders.csv --key-field id",
            "  echo user-1:hello | weir topic produce greetings -K :",
            "  weir topic produce logs app.log -z zstd -H host=web-1"
        })
public final class ProduceCommand extends ClientCommand {
    private static final int MAX_LINE_BYTES = 32 << 20;
    private static final int LEAST_BATCH_BYTES = 16 << 10;
    private static final int MOST_BATCH_BYTES = 256 << 10;
    private static final int LEAST_RECORDS_NOTED = 10_000;

    enum Codec {
        NONE,
        GZIP,
        SNAPPY,
        LZ4,
        ZSTD
    }

    @Parameters(index = "0", paramLabel = "NAME", description = "The topic.")
    String topic = "";

    @Parameters(index = "1", arity = "0..1", paramLabel = "FILE", description = "The input (default: standard input).")
    Path file = Path.of("-");

    @Mixin
    InputOptions inputOptions = new InputOptions();

    @Mixin
    RecordOptions recordOptions = new RecordOptions();

    @Option(
            names = {"-z", "--compression"},
            paramLabel = "CODEC",
            description = "none (default), gzip, snappy, lz4 or zstd.")
    Codec codec = Codec.NONE;

    @Option(
            names = "--subject",
            paramLabel = "SUBJECT",
            description = "Encode each value, which is JSON, with this subject's newest schema.")
    @Nullable
    String subject;

    @Mixin
    RegistryOptions registry = new RegistryOptions();

    public ProduceCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected void run(ClusterClients cluster) {
        inputOptions.check(file);
        recordOptions.check(inputOptions.isCsv(file));
        AtomicLong skipped = new AtomicLong();
        try (InputStream input = file.toString().equals("-") ? terminal.in() : Files.newInputStream(file)) {
            long written = write(cluster, inputOptions.open(file, input, MAX_LINE_BYTES, reason -> {
                skipped.incrementAndGet();
                terminal.note("weir: " + reason);
            }));
            print(new TableOutput("topic", "records").row(topic, written));
        } catch (IOException e) {
            throw CommandFailure.unreadable(Path.of(inputName()), e);
        }
        if (skipped.get() > 0) {
            throw CommandFailure.of("Rows left out: " + skipped);
        }
    }

    private long write(ClusterClients cluster, ValueSource lines) {
        UnaryOperator<byte[]> encoder = subject == null ? UnaryOperator.identity() : encoderOf(subject);
        var receipts = new DeliveryTracker(cluster::explain);
        var progress =
                new ProgressReporter(terminal, LEAST_RECORDS_NOTED, records -> "Sent " + records + " records so far");
        try (var producer = openProducer(cluster)) {
            for (byte[] line = lines.next(); line != null && !receipts.hasFailure(); line = lines.next()) {
                receipts.send(producer, recordOptions.toRecord(topic, line, encoder), lines.lineNumber());
                progress.add(1);
            }
        } catch (BadLine e) {
            receipts.fail(lines.lineNumber(), e);
        } catch (IOException e) {
            throw CommandFailure.of(
                    "Cannot read %s: %s. Records written: %d".formatted(inputName(), e.getMessage(), receipts.total()));
        }
        return receipts.total();
    }

    private UnaryOperator<byte[]> encoderOf(String name) {
        try {
            return new RegistryRecords(registry.client(terminal), JsonForm.PLAIN).bySubject(name, SubjectVersion.LATEST)
                    ::encode;
        } catch (RegistryFailure | InvalidSchema failure) {
            throw CommandFailure.of(String.valueOf(failure.getMessage()));
        }
    }

    private String inputName() {
        return file.toString().equals("-") ? "standard input" : file.toString();
    }

    /** A batch takes its whole size out of the producer's memory, so a topic with many partitions gets smaller ones. */
    private Producer<byte[], byte[]> openProducer(ClusterClients cluster) {
        Producer<byte[], byte[]> producer = newProducer(cluster, MOST_BATCH_BYTES);
        int batchBytes = 0;
        try {
            int partitions = partitionCount(producer);
            recordOptions.checkPartition(topic, partitions);
            batchBytes = Math.min(batchLimit(cluster), Math.max(LEAST_BATCH_BYTES, MAX_LINE_BYTES / 4 / partitions));
        } finally {
            if (batchBytes < MOST_BATCH_BYTES) {
                producer.close();
            }
        }
        return batchBytes < MOST_BATCH_BYTES ? newProducer(cluster, batchBytes) : producer;
    }

    /** The producer would halve a larger batch until it fits, but only after sending it in vain each time. */
    private int batchLimit(ClusterClients cluster) {

        try {
            ConfigEntry limit = cluster.topics().settings(topic).get(TopicConfig.MAX_MESSAGE_BYTES_CONFIG);
            return limit == null ? MOST_BATCH_BYTES : Integer.parseInt(limit.value());
        } catch (ApiException unavailable) {
            // A user may have the right to write to a topic without the right to see its settings.
            return MOST_BATCH_BYTES;
        }
    }

    private int partitionCount(Producer<?, ?> producer) {
        try {
            return producer.partitionsFor(topic).size();
        } catch (TimeoutException e) {
            throw e.getCause() instanceof UnknownTopicOrPartitionException ? TopicAdmin.noSuchTopic(topic) : e;
        } catch (InvalidTopicException e) {
            throw CommandFailure.of(TopicAdmin.whyIllegal(topic));
        }
    }

    private Producer<byte[], byte[]> newProducer(ClusterClients cluster, int batchBytes) {
        int timeoutMillis = (int) cluster.timeout().toMillis();
        int lingerMillis = 5;
        Map<String, Object> config = new HashMap<>(cluster.session().config());
        config.put(ProducerConfig.COMPRESSION_TYPE_CONFIG, codec.name().toLowerCase(Locale.ROOT));
        config.put(ProducerConfig.LINGER_MS_CONFIG, lingerMillis);
        config.put(ProducerConfig.BATCH_SIZE_CONFIG, batchBytes);
        config.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, timeoutMillis);
        config.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, timeoutMillis + lingerMillis);
        // Let the topic's own limit decide what is too large.
        config.put(ProducerConfig.MAX_REQUEST_SIZE_CONFIG, MAX_LINE_BYTES);
        config.put(ProducerConfig.BUFFER_MEMORY_CONFIG, MAX_LINE_BYTES);
        return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
    }
}
