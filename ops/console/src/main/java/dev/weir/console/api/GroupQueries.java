package dev.weir.console.api;

import dev.weir.admin.GroupAdmin;
import dev.weir.admin.plan.IdleGroup;
import dev.weir.console.history.PlotKind;
import dev.weir.http.HttpRefusal;
import dev.weir.lag.LagReport;
import dev.weir.lag.LagRow;
import dev.weir.lag.LagScope;
import dev.weir.lag.LagSummary;
import dev.weir.lag.LagTotal;
import dev.weir.lag.TopicProduction;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;

/** The list of groups, and one group. */
record GroupQueries(PlotQueries plots) {
    private static final PagedListing<LagTotal> GROUPS =
            LagFields.listing(LagTotal::summary, Comparator.comparing(LagTotal::group));
    private static final PagedListing<LagRow> PARTITIONS = LagFields.listing(
            LagRow::summary, Comparator.comparing(LagRow::topic).thenComparingInt(LagRow::partition));

    JsonObject list(ApiCall call) {
        List<LagTotal> groups = call.report().byGroup();
        List<TopicProduction> topics = call.report().productionByTopic();
        Map<String, Long> statuses = groups.stream()
                .map(group -> group.summary().status())
                .collect(Collectors.groupingBy(
                        status -> status == null ? "unknown" : status.field(), TreeMap::new, Collectors.counting()));
        return JsonObject.of("statuses", statuses)
                .and(
                        "worst",
                        groups.stream()
                                .min(Comparator.comparing(LagTotal::summary, LagSummary.WORST_FIRST))
                                .map(LagFields::of)
                                .orElse(null))
                .and("topic_count", topics.size())
                .and(
                        "groups",
                        GROUPS.slice(PagedListing.matching(groups, LagTotal::group, call.arguments), call.arguments)
                                .json(group -> LagFields.of(group)
                                        .and("trend", plots.trend(call, PlotKind.GROUP, group.group()))));
    }

    JsonObject one(ApiCall call) {
        String name = call.arguments.text("name");
        call.require(AclOperation.DESCRIBE, ResourceType.GROUP, name);
        LagReport report = call.report().only(new LagScope(name, null));
        if (report.rows().isEmpty()) {
            throw report.problems().isEmpty()
                    ? new HttpRefusal(404, "Group '" + name + "' has no commits and no consumers")
                    : new HttpRefusal(503, String.join("; ", report.problems()));
        }
        Optional<ConsumerGroupDescription> description = call.attempt(
                        "the members", () -> new GroupAdmin(call.cluster()).findBriefly(name))
                .flatMap(found -> found);
        List<MemberDescription> members = description.stream()
                .flatMap(group -> group.members().stream())
                .sorted(Comparator.comparing(MemberDescription::consumerId))
                .toList();
        Map<TopicPartition, SortedSet<String>> owners = GroupAdmin.owners(members);

        Function<LagRow, SortedSet<String>> ownersOf = row ->
                owners.getOrDefault(new TopicPartition(row.topic(), row.partition()), Collections.emptySortedSet());
        Map<String, List<LagRow>> rowsByMember = new HashMap<>();
        report.rows()
                .forEach(row -> ownersOf.apply(row)
                        .forEach(member -> rowsByMember
                                .computeIfAbsent(member, unused -> new ArrayList<>())
                                .add(row)));
        return rightsOn(call, name, description)
                .addTo(JsonObject.of("total", LagFields.of(report.byGroup().get(0))))
                .and(
                        "state",
                        description
                                .map(group -> ApiCall.wordFor(group.groupState()))
                                .orElse(null))
                .and(
                        "type",
                        description.map(group -> ApiCall.wordFor(group.type())).orElse(null))
                .and(
                        "assignor",
                        description
                                .map(ConsumerGroupDescription::partitionAssignor)
                                .orElse(null))
                .and(
                        "members",
                        description.isEmpty()
                                ? null
                                : members.stream()
                                        .map(member -> jsonOf(
                                                member,
                                                rowsByMember.getOrDefault(member.consumerId(), List.of()),
                                                call))
                                        .toList())
                .and("topics", report.byTopic().stream().map(LagFields::of).toList())
                .and(
                        "partitions",
                        PARTITIONS
                                .slice(
                                        PagedListing.matching(report.rows(), LagRow::topic, call.arguments),
                                        call.arguments)
                                .json(row -> LagFields.of(row)
                                        .and(
                                                "member",
                                                ownersOf.apply(row).stream()
                                                        .findFirst()
                                                        .orElse(null))
                                        .and("member_count", ownersOf.apply(row).size())))
                .and("history", plots.of(call, PlotKind.GROUP, name));
    }

    private static ActionRights rightsOn(ApiCall call, String name, Optional<ConsumerGroupDescription> description) {
        Set<AclOperation> authorized =
                description.map(ConsumerGroupDescription::authorizedOperations).orElse(null);
        Optional<String> busy = description
                .map(group -> group.members().size())
                .filter(members -> members > 0)
                .map(members -> IdleGroup.whyBusy(name, members));
        return new ActionRights()
                .with(
                        "move",
                        call.whyNot(AclOperation.READ, ResourceType.GROUP, name, authorized)
                                .or(() -> busy))
                .with(
                        "delete",
                        call.whyNot(AclOperation.DELETE, ResourceType.GROUP, name, authorized)
                                .or(() -> busy));
    }

    private static JsonObject jsonOf(MemberDescription member, List<LagRow> rows, ApiCall call) {
        Map<String, Long> assigned = member.assignment().topicPartitions().stream()
                .collect(Collectors.groupingBy(TopicPartition::topic, TreeMap::new, Collectors.counting()));
        assigned.keySet().removeIf(topic -> !call.seesTopic(topic));
        return JsonObject.of("member", member.consumerId())
                .and("instance", member.groupInstanceId().orElse(null))
                .and("client", member.clientId())
                .and("host", member.host().replaceFirst("^/", ""))
                .and("assigned", assigned)
                .and(
                        "partitions",
                        member.assignment().topicPartitions().stream()
                                .filter(partition -> assigned.containsKey(partition.topic()))
                                .collect(Collectors.groupingBy(
                                        TopicPartition::topic,
                                        TreeMap::new,
                                        Collectors.collectingAndThen(
                                                Collectors.mapping(
                                                        TopicPartition::partition,
                                                        Collectors.toCollection(TreeSet::new)),
                                                GroupQueries::asRanges))))
                .and(
                        "total",
                        new LagReport(rows, List.of(), List.of())
                                .byGroup().stream()
                                        .findFirst()
                                        .map(LagFields::of)
                                        .orElse(null));
    }

    /** Such as {@code 0,4-7}. */
    private static String asRanges(SortedSet<Integer> numbers) {
        StringBuilder text = new StringBuilder();
        for (int number : numbers) {
            if (!numbers.contains(number - 1)) {
                text.append(text.isEmpty() ? "" : ",").append(number);
            } else if (!numbers.contains(number + 1)) {
                text.append('-').append(number);
            }
        }
        return text.toString();
    }
}
