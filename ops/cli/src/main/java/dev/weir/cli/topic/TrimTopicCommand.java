package dev.weir.cli.topic;

import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.client.OffsetRange;
import dev.weir.cli.client.PartitionChoice;
import dev.weir.cli.client.PositionOption;
import dev.weir.cli.client.TimeOptions;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.TableOutput;
import dev.weir.cli.terminal.Terminal;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.PolicyViolationException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "trim",
        description = "Delete the oldest records of a topic.",
        footer = {
            "  weir topic trim orders --before 7d --dry-run",
            "  weir topic trim orders --offset 5000 --partitions 0,1",
            "  weir topic trim orders --all --yes"
        })
final class TrimTopicCommand extends ClientCommand {
    static final class Cut {
        @Option(
                names = "--offset",
                required = true,
                paramLabel = "N",
                description = "Delete the records below this offset.")
        @Nullable
        Long offset;

        @Option(
                names = "--before",
                required = true,
                paramLabel = "TIME",
                description = "Delete up to the first record stamped at or after this time: "
                        + "2025-01-31T12:00:00Z, a date (UTC), milliseconds since 1970, or an age such as 7d.")
        @Nullable
        String before;

        @Option(names = "--all", required = true, description = "Delete every record. Offsets carry on.")
        boolean all;

        PositionOption position() {
            if (offset != null) {
                if (offset < 0) {
                    throw CommandFailure.usage("--offset cannot be negative; to delete every record, give --all");
                }
                return new PositionOption.Offset(offset);
            }
            if (before != null) {
                return new PositionOption.Time(
                        TimeOptions.parse(before, Instant.now())
                                .orElseThrow(
                                        () -> CommandFailure.usage(
                                                "--before cannot be '" + before
                                                        + "'; expected a time with its zone, such as 2025-01-31T12:00:00Z, or an age such as 7d")));
            }
            if (!all) {
                throw CommandFailure.usage("Give --offset, --before or --all");
            }
            return PositionOption.Edge.END;
        }
    }

    @Parameters(paramLabel = "NAME", description = "The topic.")
    String name = "";

    @ArgGroup(multiplicity = "1")
    Cut cut = new Cut();

    @Mixin
    PartitionChoice partitions = new PartitionChoice();

    @Option(names = "--dry-run", description = "Show what would be deleted, and delete nothing.")
    boolean dryRun;

    @Option(
            names = {"-y", "--yes"},
            description = "Do not ask first.")
    boolean yes;

    TrimTopicCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected void run(ClusterClients cluster) {
        PositionOption position = cut.position();
        if (!dryRun && !yes && !terminal.interactive().getAsBoolean()) {
            throw CommandFailure.usage(
                    "There is no terminal to ask on; give --yes to delete, or --dry-run to see what would go");
        }
        List<OffsetRange> spans =
                OffsetRange.of(cluster, partitions.of(cluster.describe(name)), IsolationLevel.READ_UNCOMMITTED);
        Map<TopicPartition, Long> planned = position.resolve(cluster, spans);
        if (dryRun) {
            print(table(spans, planned));
            terminal.note("Dry run: nothing was deleted.");
            return;
        }
        if (!yes) {
            table(spans, planned).lines().forEach(terminal::note);
            if (!terminal.confirm("Delete these records from '" + name + "' for good?")) {
                throw CommandFailure.of("Nothing was deleted");
            }
        }
        delete(cluster, spans, planned);
    }

    /** Sends the offsets that were shown, never "the end", so records written since then stay. */
    private void delete(ClusterClients cluster, List<OffsetRange> spans, Map<TopicPartition, Long> planned) {
        Map<TopicPartition, RecordsToDelete> request = new HashMap<>();
        planned.forEach((partition, offset) -> request.put(partition, RecordsToDelete.beforeOffset(offset)));
        Map<TopicPartition, Long> reached = new HashMap<>();
        Map<String, SortedSet<Integer>> refusedByReason = new TreeMap<>();
        cluster.admin().deleteRecords(request).lowWatermarks().forEach((partition, result) -> {
            try {
                reached.put(partition, ClusterClients.await(result).lowWatermark());
            } catch (KafkaException e) {
                String reason = e instanceof PolicyViolationException
                        ? "the broker's policy forbids it; cleanup.policy must include 'delete'"
                        : cluster.explain(e);
                refusedByReason
                        .computeIfAbsent(reason, unused -> new TreeSet<>())
                        .add(partition.partition());
            }
        });
        if (!reached.isEmpty()) {
            print(table(spans, reached));
        }
        if (!refusedByReason.isEmpty()) {
            throw CommandFailure.of(refusedByReason.entrySet().stream()
                    .map(refused -> "Cannot trim partitions %s of '%s': %s"
                            .formatted(refused.getValue(), name, refused.getKey()))
                    .toList());
        }
    }

    private static TableOutput table(List<OffsetRange> spans, Map<TopicPartition, Long> newStarts) {
        TableOutput table =
                new TableOutput("partition", "old_start_offset", "new_start_offset", "end_offset", "deleted");
        for (OffsetRange span : spans) {
            Long newStart = newStarts.get(span.partition());
            if (newStart != null) {
                table.row(span.partition().partition(), span.start(), newStart, span.end(), newStart - span.start());
            }
        }
        return table;
    }
}
