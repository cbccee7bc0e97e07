package dev.weir.console.api;

import static java.util.Objects.requireNonNull;

import dev.weir.console.history.Kind;
import dev.weir.console.http.Refusal;
import dev.weir.console.kafka.Cluster;
import dev.weir.lag.LagReport;
import dev.weir.lag.LagRow;
import dev.weir.lag.Scope;
import dev.weir.lag.Standing;
import dev.weir.lag.TopicProduction;
import dev.weir.lag.Total;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.DescribeConsumerGroupsOptions;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.resource.ResourceType;

/** The list of groups, and one group. */
record GroupQueries(Plots plots) {
    private static final Listing<Total> GROUPS = Standings.listing(Total::standing, Comparator.comparing(Total::group));
    private static final Listing<LagRow> PARTITIONS = Standings.listing(
            LagRow::standing, Comparator.comparing(LagRow::topic).thenComparingInt(LagRow::partition));

    Json list(Call call) {
        List<Total> groups = call.report().byGroup();
        List<TopicProduction> topics = call.report().productionByTopic();
        Map<String, Long> statuses = groups.stream()
                .map(group -> group.standing().status())
                .collect(Collectors.groupingBy(
                        status -> status == null ? "unknown" : status.field(), TreeMap::new, Collectors.counting()));
        return Json.of("statuses", statuses)
                .and(
                        "worst",
                        groups.stream()
                                .min(Comparator.comparing(Total::standing, Standing.WORST_FIRST))
                                .map(Standings::of)
                                .orElse(null))
                .and("topic_count", topics.size())
                .and(
                        "groups",
                        GROUPS.slice(Listing.matching(groups, Total::group, call.arguments), call.arguments)
                                .json(group -> Standings.of(group)
                                        .and("trend", plots.trend(call, Kind.GROUP, group.group()))));
    }

    Json one(Call call) {
        String name = call.arguments.text("name");
        call.require(AclOperation.DESCRIBE, ResourceType.GROUP, name);
        LagReport report = call.report().only(new Scope(name, null));
        if (report.rows().isEmpty()) {
            throw report.problems().isEmpty()
                    ? new Refusal(404, "Group '" + name + "' has no commits and no consumers")
                    : new Refusal(503, String.join("; ", report.problems()));
        }
        Optional<ConsumerGroupDescription> description =
                call.attempt("the members", () -> describe(call.cluster(), name));
        List<MemberDescription> members = description.stream()
                .flatMap(group -> group.members().stream())
                .sorted(Comparator.comparing(MemberDescription::consumerId))
                .toList();
        Map<TopicPartition, String> owners = new HashMap<>();
        members.forEach(member ->
                member.assignment().topicPartitions().forEach(partition -> owners.put(partition, member.consumerId())));

        return Json.of("total", Standings.of(report.byGroup().get(0)))
                .and(
                        "state",
                        description
                                .map(group -> Call.wordFor(group.groupState()))
                                .orElse(null))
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
                                        .map(member -> jsonOf(member, call))
                                        .toList())
                .and("topics", report.byTopic().stream().map(Standings::of).toList())
                .and(
                        "partitions",
                        PARTITIONS
                                .slice(Listing.matching(report.rows(), LagRow::topic, call.arguments), call.arguments)
                                .json(row -> Standings.of(row)
                                        .and("member", owners.get(new TopicPartition(row.topic(), row.partition())))))
                .and("history", plots.of(call, Kind.GROUP, name))
                .and("may", Json.of("move", call.may(AclOperation.READ, ResourceType.GROUP, name)));
    }

    static ConsumerGroupDescription describe(Cluster cluster, String group) {
        var briefly = new DescribeConsumerGroupsOptions().timeoutMs(Cluster.BRIEF_MILLIS);
        return requireNonNull(Cluster.await(cluster.admin()
                        .describeConsumerGroups(List.of(group), briefly)
                        .all())
                .get(group));
    }

    private static Json jsonOf(MemberDescription member, Call call) {
        Map<String, Long> assigned = member.assignment().topicPartitions().stream()
                .collect(Collectors.groupingBy(TopicPartition::topic, TreeMap::new, Collectors.counting()));
        assigned.keySet().removeIf(topic -> !call.seesTopic(topic));
        return Json.of("member", member.consumerId())
                .and("instance", member.groupInstanceId().orElse(null))
                .and("client", member.clientId())
                .and("host", member.host().replaceFirst("^/", ""))
                .and("assigned", assigned);
    }
}
