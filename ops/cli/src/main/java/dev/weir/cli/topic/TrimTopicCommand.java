package dev.weir.cli.topic;

import dev.weir.admin.plan.RecordDeletion;
import dev.weir.admin.plan.RecordReaders;
import dev.weir.admin.position.LogPlace;
import dev.weir.admin.position.PartitionList;
import dev.weir.admin.position.TimeText;
import dev.weir.cli.client.ClientCommand;
import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.client.PartitionChoice;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.Confirmation;
import dev.weir.cli.terminal.TableOutput;
import dev.weir.cli.terminal.Terminal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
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
        String offset;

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

        LogPlace position() {
            if (offset != null) {
                if (offset.startsWith("-")) {
                    throw CommandFailure.usage("--offset cannot be negative; to delete every record, give --all");
                }
                return LogPlace.offsetIn(offset)
                        .orElseThrow(() ->
                                CommandFailure.usage("--offset cannot be '" + offset + "'; expected a whole number"));
            }
            if (before != null) {
                return new LogPlace.AtTime(
                        TimeText.parse(before, Instant.now())
                                .orElseThrow(
                                        () -> CommandFailure.usage(
                                                "--before cannot be '" + before
                                                        + "'; expected a time with its zone, such as 2025-01-31T12:00:00Z, or an age such as 7d")));
            }
            if (!all) {
                throw CommandFailure.usage("Give --offset, --before or --all");
            }
            return LogPlace.Edge.END;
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

    @Mixin
    Confirmation confirmation = new Confirmation();

    TrimTopicCommand(Terminal terminal) {
        super(terminal);
    }

    @Override
    protected void run(ClusterClients cluster) {
        LogPlace place = cut.position();
        PartitionList chosen = partitions.list();
        if (!dryRun) {
            confirmation.requireSomeoneToAsk(terminal);
        }
        RecordDeletion plan = RecordDeletion.plan(cluster.session(), name, chosen, place);
        if (dryRun) {
            print(table(plan.cuts()));
            remarksOn(plan).forEach(terminal::note);
            terminal.note("Dry run: nothing was deleted.");
            return;
        }
        remarksOn(plan).forEach(terminal::note);
        confirmation.ask(terminal, table(plan.cuts()).lines(), "Delete these records from '" + name + "' for good?");
        report(cluster, plan.apply(cluster.session()));
    }

    private static List<String> remarksOn(RecordDeletion plan) {
        RecordReaders readers = plan.readers();
        List<String> remarks = new ArrayList<>(plan.notes());
        if (readers.unread() != null) {
            readers.unread()
                    .forEach((group, count) ->
                            remarks.add("Group '" + group + "' has not read " + count + " of these records."));
        }
        remarks.addAll(readers.caveats());
        remarks.addAll(readers.problems());
        return remarks;
    }

    private void report(ClusterClients cluster, RecordDeletion.Outcome outcome) {
        Map<String, SortedSet<Integer>> refusedByReason = new TreeMap<>();
        outcome.failures()
                .forEach((partition, failure) -> refusedByReason
                        .computeIfAbsent(cluster.explain(failure), unused -> new TreeSet<>())
                        .add(partition.partition()));
        if (!outcome.done().isEmpty()) {
            print(table(outcome.done()));
        }
        if (!refusedByReason.isEmpty()) {
            throw CommandFailure.of(refusedByReason.entrySet().stream()
                    .map(refused -> "Cannot trim partitions %s of '%s': %s"
                            .formatted(refused.getValue(), name, refused.getKey()))
                    .toList());
        }
    }

    private static TableOutput table(List<RecordDeletion.Cut> cuts) {
        TableOutput table =
                new TableOutput("partition", "old_start_offset", "new_start_offset", "end_offset", "deleted");
        cuts.forEach(each -> table.row(
                each.span().partition().partition(),
                each.span().start(),
                each.newStart(),
                each.span().end(),
                each.deleted()));
        return table;
    }
}
