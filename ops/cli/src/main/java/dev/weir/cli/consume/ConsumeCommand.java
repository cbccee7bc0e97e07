package dev.weir.cli.consume;

import static java.util.Objects.requireNonNullElse;

import dev.weir.admin.ClusterSession;
import dev.weir.admin.position.LogPlace;
import dev.weir.admin.position.PartitionList;
import dev.weir.admin.position.PartitionOffsets;
import dev.weir.admin.records.LastRecords;
import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.client.PartitionChoice;
import dev.weir.cli.client.RegistryOptions;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.OutputClosed;
import dev.weir.cli.terminal.OutputFormat;
import dev.weir.cli.terminal.Terminal;
import dev.weir.consumer.BoundedConsumer;
import dev.weir.consumer.ExpansionLimits;
import dev.weir.consumer.OversizedRecordException;
import dev.weir.schemas.JsonForm;
import dev.weir.schemas.client.RegistryRecords;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.TopicDescription;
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
            "  weir topic consume orders --from -5 --template '%%p %%o %%k %%v\\n'",
            "  weir topic consume orders --group billing --count 100"
        })
public final class ConsumeCommand extends ClientCommand {
    @Parameters(paramLabel = "NAME", description = "The topic.")
    String topic = "";

    @Option(
            names = "--from",
            paramLabel = "POSITION",
            description = "Where to begin: " + LogPlace.FORMS
                    + "; or -N for the last N records of each partition (default: start).")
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

    @Option(
            names = {"-f", "--template"},
            paramLabel = "TEXT",
            description =
                    "Print each record so: %%k key, %%v value, %%t topic, %%p partition, %%o offset, %%T timestamp, %%h headers, \\n, \\t.")
    @Nullable
    String template;

    @Option(
            names = "--decode",
            description = "Print values that begin with a schema id as JSON, and fail at any other.")
    boolean decodesValues;

    @Option(names = "--decode-keys", description = "The same for keys.")
    boolean decodesKeys;

    @Mixin
    RegistryOptions registry = new RegistryOptions();

    public ConsumeCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected void run(ClusterClients cluster) {
        long last = from.matches("-\\d{1,18}") ? -Long.parseLong(from) : 0;
        LogPlace position = last > 0 ? LogPlace.Edge.END : LogPlace.parse("--from", from, Instant.now());
        check(position instanceof LogPlace.Edge && last == 0);
        OutputTemplate layout = OutputTemplate.parse(requireNonNullElse(template, "%v"));
        PartitionList chosen = partitions.list();
        ClusterSession session = cluster.session();
        TopicDescription description = cluster.topics().describe(topic);
        List<PartitionOffsets> spans =
                PartitionOffsets.of(session, chosen.of(description), IsolationLevel.READ_COMMITTED);
        var limits = new ConsumeLimits(count, untilEnd ? LogPlace.Edge.END.nearest(session, spans) : Map.of());
        long heap = Runtime.getRuntime().maxMemory();
        try (var consumer = new BoundedConsumer<>(
                config(cluster, position),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer(),
                ExpansionLimits.refusingAbove(heap / 8, heap / 32))) {
            var reader = new TopicReader(consumer, printer(layout), limits, cluster.timeout());
            terminal.stopRequest().onStop(reader::stop);
            if (group == null) {
                reader.readFrom(
                        last > 0
                                ? LastRecords.startsOf(session, description, spans, last)
                                : position.resolve(session, spans).offsets());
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

    private RecordPrinter printer(OutputTemplate layout) throws IOException {
        RecordPrinter plain = RecordPrinter.of(format(), layout, terminal);
        return decodesKeys || decodesValues
                ? new DecodingPrinter(
                        plain,
                        new RegistryRecords(registry.client(terminal), JsonForm.PLAIN),
                        decodesKeys,
                        decodesValues)
                : plain;
    }

    private void check(boolean startsAtAnEdge) {
        if (template != null && format() == OutputFormat.JSON) {
            throw CommandFailure.usage("Give --template or --format json, not both");
        }
        if (count < 1) {
            throw CommandFailure.usage("--count must be at least 1");
        }
        if (group != null && partitions.isGiven()) {
            throw CommandFailure.usage("Give --group or --partitions, not both: a group assigns the partitions");
        }
        if (group != null && !startsAtAnEdge) {
            throw CommandFailure.usage(
                    "With --group, --from must be start or end; to move a group, use 'weir group seek'");
        }
    }

    private Map<String, Object> config(ClusterClients cluster, LogPlace position) {
        Map<String, Object> config = new HashMap<>(cluster.session().config());
        config.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, IsolationLevel.READ_COMMITTED.toString());
        config.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
        config.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
        config.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 5000);
        // Closing waits for the fetch in flight.
        config.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, untilEnd || count < Long.MAX_VALUE ? 100 : 500);
        boolean groupJoinsAtEnd = group != null && position == LogPlace.Edge.END;
        config.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, groupJoinsAtEnd ? "latest" : "earliest");
        if (group != null) {
            config.put(ConsumerConfig.GROUP_ID_CONFIG, group);
        }
        return config;
    }
}
