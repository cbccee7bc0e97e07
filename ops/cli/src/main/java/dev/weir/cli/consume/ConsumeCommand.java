package dev.weir.cli.consume;

import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.client.OffsetRange;
import dev.weir.cli.client.PartitionChoice;
import dev.weir.cli.client.PositionOption;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.OutputClosed;
import dev.weir.cli.terminal.Terminal;
import dev.weir.consumer.BoundedConsumer;
import dev.weir.consumer.ExpansionLimits;
import dev.weir.consumer.OversizedRecordException;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "consume",
        description = {
            "Print a topic's records, one a line.",
            "Prints each value as it is, or with --format json the whole record. Runs until stopped, unless --count or --until-end is given."
        },
        footer = {
            "  weir topic consume orders --until-end",
            "  weir topic consume orders --from 15m --format json",
            "  weir topic consume orders --group billing --count 100"
        })
public final class ConsumeCommand extends ClientCommand {
    @Parameters(paramLabel = "NAME", description = "The topic.")
    String topic = "";

    @Option(
            names = "--from",
            paramLabel = "POSITION",
            description = "Where to begin: " + PositionOption.FORMS + " (default: start).")
    String from = "start";

    @Option(
            names = {"-g", "--group"},
            paramLabel = "GROUP",
            description =
                    "Read as a member of this group, and commit what was printed. --from then applies where the group has no commit.")
    @Nullable
    String group;

    @Mixin
    PartitionChoice partitions = new PartitionChoice();

    @Option(
            names = {"-n", "--count"},
            paramLabel = "N",
            description = "Stop after this many records.")
    long count = Long.MAX_VALUE;

    @Option(
            names = {"-e", "--until-end"},
            description = "Stop at what is now the end of the topic.")
    boolean untilEnd;

    public ConsumeCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected void run(ClusterClients cluster) {
        PositionOption position = PositionOption.parse("--from", from, Instant.now());
        check(position);
        List<OffsetRange> spans =
                OffsetRange.of(cluster, partitions.of(cluster.describe(topic)), IsolationLevel.READ_COMMITTED);
        var limits = new ConsumeLimits(count, untilEnd ? PositionOption.Edge.END.resolve(cluster, spans) : Map.of());
        long heap = Runtime.getRuntime().maxMemory();
        try (var consumer = new BoundedConsumer<>(
                config(cluster, position),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer(),
                ExpansionLimits.refusingAbove(heap / 8, heap / 32))) {
            var reader = new TopicReader(consumer, RecordPrinter.of(format(), terminal), limits, cluster.timeout());
            terminal.stopRequest().onStop(reader::stop);
            if (group == null) {
                reader.readFrom(position.resolve(cluster, spans));
            } else {
                reader.readInGroup(topic);
            }
        } catch (OversizedRecordException e) {
            throw CommandFailure.of(e.getMessage()
                    + ", an eighth of the heap. Raise -Xmx in WEIR_JAVA_OPTS, or start after it with --from.");
        } catch (IOException e) {
            throw OutputClosed.orFailure(e);
        }
    }

    private void check(PositionOption position) {
        if (count < 1) {
            throw CommandFailure.usage("--count must be at least 1");
        }
        if (group != null && partitions.isGiven()) {
            throw CommandFailure.usage("Give --group or --partitions, not both: a group assigns the partitions");
        }
        if (group != null && !(position instanceof PositionOption.Edge)) {
            throw CommandFailure.usage(
                    "With --group, --from must be start or end; to move a group, use 'weir group seek'");
        }
    }

    private Map<String, Object> config(ClusterClients cluster, PositionOption position) {
        Map<String, Object> config = cluster.clientConfig();
        config.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, IsolationLevel.READ_COMMITTED.toString());
        config.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        config.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        config.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 5000);
        // Closing waits for the fetch in flight.
        config.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, untilEnd || count < Long.MAX_VALUE ? 100 : 500);
        boolean groupJoinsAtEnd = group != null && position == PositionOption.Edge.END;
        config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, groupJoinsAtEnd ? "latest" : "earliest");
        if (group != null) {
            config.put(ConsumerConfig.GROUP_ID_CONFIG, group);
        }
        return config;
    }
}
