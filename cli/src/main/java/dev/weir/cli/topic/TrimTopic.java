package dev.weir.cli.topic;

import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.Cluster;
import dev.weir.cli.client.PartitionChoice;
import dev.weir.cli.client.Position;
import dev.weir.cli.client.Span;
import dev.weir.cli.client.Times;
import dev.weir.cli.terminal.Failure;
import dev.weir.cli.terminal.Table;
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
final class TrimTopic extends ClientCommand {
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

        Position position() {
            if (offset != null) {
                if (offset < 0) {
                    throw Failure.usage("--offset cannot be negative; to delete every record, give --all");
                }
                return new Position.Offset(offset);
            }
            if (before != null) {
                return new Position.Time(
                        Times.parse(before, Instant.now())
                                .orElseThrow(
                                        () -> Failure.usage(
                                                "--before cannot be '" + before
                                                        + "'; expected a time with its zone, such as 2025-01-31T12:00:00Z, or an age such as 7d")));
            }
            if (!all) {
                throw Failure.usage("Give --offset, --before or --all");
            }
            return Position.Edge.END;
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

    TrimTopic(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected void run(Cluster cluster) {
        Position position = cut.position();
        if (!dryRun && !yes && !terminal.interactive().getAsBoolean()) {
            throw Failure.usage(
                    "There is no terminal to ask on; give --yes to delete, or --dry-run to see what would go");
        }
        List<Span> spans = Span.of(cluster, partitions.of(cluster.describe(name)), IsolationLevel.READ_UNCOMMITTED);
        Map<TopicPartition, Long> planned = position.resolve(cluster, spans);
        if (dryRun) {
            print(table(spans, planned));
            terminal.note("Dry run: nothing was deleted.");
            return;
        }
        if (!yes) {
            table(spans, planned).lines().forEach(terminal::note);
            if (!terminal.confirm("Delete these records from '" + name + "' for good?")) {
                throw Failure.of("Nothing was deleted");
            }
        }
        delete(cluster, spans, planned);
    }

    /** Sends the offsets that were shown, never "the end", so records written since then stay. */
    private void delete(Cluster cluster, List<Span> spans, Map<TopicPartition, Long> planned) {
        Map<TopicPartition, RecordsToDelete> request = new HashMap<>();
        planned.forEach((partition, offset) -> request.put(partition, RecordsToDelete.beforeOffset(offset)));
        Map<TopicPartition, Long> reached = new HashMap<>();
        Map<String, SortedSet<Integer>> refusedByReason = new TreeMap<>();
        cluster.admin().deleteRecords(request).lowWatermarks().forEach((partition, result) -> {
            try {
                reached.put(partition, Cluster.await(result).lowWatermark());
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
            throw Failure.of(refusedByReason.entrySet().stream()
                    .map(refused -> "Cannot trim partitions %s of '%s': %s"
                            .formatted(refused.getValue(), name, refused.getKey()))
                    .toList());
        }
    }

    private static Table table(List<Span> spans, Map<TopicPartition, Long> newStarts) {
        Table table = new Table("partition", "old_start_offset", "new_start_offset", "end_offset", "deleted");
        for (Span span : spans) {
            Long newStart = newStarts.get(span.partition());
            if (newStart != null) {
                table.row(span.partition().partition(), span.start(), newStart, span.end(), newStart - span.start());
            }
        }
        return table;
    }
}
