package dev.weir.console.api;

import dev.weir.admin.ClusterSession;
import dev.weir.admin.GroupAdmin;
import dev.weir.admin.plan.GroupDeletion;
import dev.weir.admin.plan.GroupMove;
import dev.weir.admin.plan.IdleGroup;
import dev.weir.admin.plan.RecordDeletion;
import dev.weir.admin.plan.RecordReaders;
import dev.weir.admin.plan.TopicAlteration;
import dev.weir.admin.plan.TopicDeletion;
import dev.weir.admin.position.LogPlace;
import dev.weir.admin.position.PartitionList;
import dev.weir.http.HttpRefusal;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.common.acl.AclOperation;

/** The actions that are shown before they are confirmed: each plan as JSON, and what confirming it answers. */
record PlannedActions(PendingPlans plans) {
    /** How many of a plan's partitions an answer lists. Its totals count all. */
    private static final int ROWS_SHOWN = 200;

    JsonObject moveGroup(ApiCall call) {
        String name = call.arguments.text("group");
        LogPlace to = call.arguments.place("to");
        PartitionList partitions = call.arguments.partitions();
        IdleGroup group = IdleGroup.of(call.cluster(), name, AclOperation.READ);
        if (!group.exists()) {
            throw GroupAdmin.noSuchGroup(name);
        }
        GroupMove move = GroupMove.plan(
                call.cluster(), group, call.arguments.optional("topic").stream().toList(), partitions, to);
        List<GroupMove.Step> steps =
                move.steps().stream().filter(GroupMove.Step::moves).toList();
        return pending(call, move::apply, steps.size())
                .and("skipped", move.skipped())
                .and("repeated", move.repeated())
                .and("notes", move.notes())
                .and(
                        "partitions",
                        rows(
                                steps,
                                step -> JsonObject.of(
                                                "topic", step.span().partition().topic())
                                        .and(
                                                "partition",
                                                step.span().partition().partition())
                                        .and("committed_offset", step.committed())
                                        .and("new_offset", step.target())
                                        .and("end_offset", step.span().end())));
    }

    JsonObject deleteRecords(ApiCall call) {
        RequestParameters arguments = call.arguments;
        RecordDeletion deletion = RecordDeletion.plan(
                call.cluster(), arguments.text("topic"), arguments.partitions(), arguments.place("before"));
        List<RecordDeletion.Cut> cuts =
                deletion.cuts().stream().filter(cut -> cut.deleted() > 0).toList();
        String id = plans.add(call, confirming -> {
            requireComplete(deletion.apply(confirming.cluster()), confirming);
            return JsonObject.of("partition_count", cuts.size());
        });
        return with(JsonObject.of("plan", id), deletion.readers(), call)
                .and("deleted", deletion.deleted())
                .and("kept", deletion.kept())
                .and("notes", deletion.notes())
                .and("partition_count", cuts.size())
                .and(
                        "partitions",
                        rows(
                                cuts,
                                cut -> JsonObject.of(
                                                "partition",
                                                cut.span().partition().partition())
                                        .and("start_offset", cut.span().start())
                                        .and("new_start_offset", cut.newStart())
                                        .and("end_offset", cut.span().end())));
    }

    private static void requireComplete(RecordDeletion.Outcome outcome, ApiCall call) {
        int failed = outcome.failures().size();
        if (failed > 0) {
            HttpRefusal first =
                    call.explain(outcome.failures().values().iterator().next());
            throw new HttpRefusal(
                    first.status(),
                    "Deleting failed in %d of %d partitions. %s"
                            .formatted(failed, failed + outcome.done().size(), first.getMessage()));
        }
    }

    JsonObject deleteTopic(ApiCall call) {
        TopicDeletion deletion = TopicDeletion.plan(call.cluster(), call.arguments.text("topic"));
        TopicDeletion.Loss loss = deletion.loss(call.cluster());
        return with(pending(call, deletion::apply, deletion.topic().partitions().size()), loss.readers(), call)
                .and("deleted", loss.records());
    }

    JsonObject deleteGroup(ApiCall call) {
        IdleGroup group = IdleGroup.of(call.cluster(), call.arguments.text("group"), AclOperation.DELETE);
        return pending(
                        call,
                        GroupDeletion.plan(call.cluster(), group)::apply,
                        group.commits().size())
                .and(
                        "partitions",
                        rows(
                                group.commits().entrySet(),
                                commit -> JsonObject.of("topic", commit.getKey().topic())
                                        .and("partition", commit.getKey().partition())
                                        .and(
                                                "committed_offset",
                                                commit.getValue().offset())));
    }

    JsonObject changeSettings(ApiCall call) {
        Map<String, String> set = call.arguments.pairs("set");
        List<String> unset = call.arguments
                .optional("unset")
                .map(names -> List.of(names.split(",", -1)))
                .orElse(List.of());
        if (set.isEmpty() && unset.isEmpty()) {
            throw HttpRefusal.badRequest("Give a setting in 'set' or 'unset'");
        }
        TopicAlteration change = TopicAlteration.plan(call.cluster(), call.arguments.text("topic"), set, unset, null);
        return pending(call, change::apply, change.topic().partitions().size())
                .and("changes", change.edits())
                .and("warnings", change.warnings());
    }

    private JsonObject pending(ApiCall call, Consumer<ClusterSession> change, int partitions) {
        String id = plans.add(call, confirming -> {
            change.accept(confirming.cluster());
            return JsonObject.of("partition_count", partitions);
        });
        return JsonObject.of("plan", id).and("partition_count", partitions);
    }

    private static JsonObject with(JsonObject plan, RecordReaders readers, ApiCall call) {
        call.problems().addAll(readers.problems());
        return plan.and("unread_by", readers.unread())
                .and("unread_by_hidden", readers.hidden())
                .and("warnings", readers.caveats());
    }

    private static <T> List<JsonObject> rows(Collection<T> items, Function<T, JsonObject> row) {
        return items.stream().limit(ROWS_SHOWN).map(row).toList();
    }
}
