package dev.weir.broker.group.consumer;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.api.WireStrings;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.group.ClassicMemberRecord;
import dev.weir.broker.group.GroupHandover;
import dev.weir.broker.group.MemberProgress;
import dev.weir.log.PartitionId;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Assignment;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Subscription;
import org.apache.kafka.clients.consumer.internals.ConsumerProtocol;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.common.utils.Utils;

/** Translates between a member of a consumer group and the bytes that a classic consumer sends and expects. */
record ClassicConsumers(Catalog catalog) {
    /** What a member says when it joins. */
    record Joined(MemberSubscription subscription, Set<PartitionId> owned) {}

    /** Empty if its metadata is not a consumer's. */
    Optional<Joined> read(ClassicMemberRecord member) {
        return parse(member.protocols().get(0).metadata(), ConsumerProtocol::deserializeSubscription)
                .filter(said -> said.topics().stream().allMatch(WireStrings::canEcho))
                .map(said -> new Joined(subscriptionOf(member, said), idsOf(said.ownedPartitions())));
    }

    private static MemberSubscription subscriptionOf(ClassicMemberRecord member, Subscription said) {
        return new MemberSubscription(
                member.instanceId(),
                said.rackId().filter(WireStrings::canEcho).orElse(null),
                member.clientId(),
                member.clientHost(),
                member.rebalanceTimeoutMillis(),
                Set.copyOf(said.topics()),
                "",
                "",
                new MemberSubscription.Classic(member.sessionTimeoutMillis(), member.protocols()));
    }

    /** Empty if the group's assignor has done what no assignor of the coordinator could: passed data on, or given a partition out twice. */
    Optional<List<ConsumerMemberRecord>> takeOver(GroupHandover handover) {
        Map<String, Set<PartitionId>> targets = new HashMap<>();
        Set<PartitionId> taken = new HashSet<>();
        for (ClassicMemberRecord member : handover.members()) {
            Set<PartitionId> target = assignmentOf(member).orElse(null);
            if (target == null || !Collections.disjoint(taken, target)) {
                return Optional.empty();
            }
            taken.addAll(target);
            targets.put(member.memberId(), target);
        }
        int epoch = handover.generation();
        List<ConsumerMemberRecord> members = new ArrayList<>();
        for (ClassicMemberRecord member : handover.members()) {
            Joined joined = read(member).orElse(null);
            if (joined == null) {
                return Optional.empty();
            }
            Set<PartitionId> target = requireNonNull(targets.get(member.memberId()));
            // Between the two rounds of a cooperative rebalance, it may still read what has been given to nobody.
            Set<PartitionId> revoking = joined.owned().stream()
                    .filter(partition -> !taken.contains(partition))
                    .collect(Collectors.toSet());
            taken.addAll(revoking);
            Map<PartitionId, Integer> held = new HashMap<>();
            target.forEach(partition -> held.put(partition, epoch));
            revoking.forEach(partition -> held.put(partition, epoch));
            members.add(new ConsumerMemberRecord(
                    member.memberId(),
                    joined.subscription(),
                    new MemberProgress<>(epoch, epoch, target, held, revoking)));
        }
        return Optional.of(members);
    }

    private Optional<Set<PartitionId>> assignmentOf(ClassicMemberRecord member) {
        if (member.assignment().equals(ClassicMemberRecord.NO_ASSIGNMENT)) {
            return Optional.of(Set.of());
        }
        return parse(member.assignment(), ConsumerProtocol::deserializeAssignment)
                .filter(given -> given.userData() == null || !given.userData().hasRemaining())
                .map(given -> idsOf(given.partitions()));
    }

    /** For a classic member. */
    ClassicMemberRecord asClassic(ConsumerMemberRecord member) {
        MemberSubscription subscription = member.subscription();
        MemberSubscription.Classic classic = requireNonNull(subscription.classic());
        List<TopicPartition> named = new ArrayList<>();
        for (PartitionId partition : member.progress().assigned()) {
            Topic topic = catalog.topic(partition.topic());
            if (topic != null) {
                named.add(new TopicPartition(topic.name(), partition.index()));
            }
        }
        // Every client reads the first version, and the later ones add nothing to it.
        ByteBuffer assignment = ConsumerProtocol.serializeAssignment(new Assignment(named), (short) 0);
        return new ClassicMemberRecord(
                member.memberId(),
                subscription.instanceId(),
                subscription.clientId(),
                subscription.clientHost(),
                classic.sessionTimeoutMillis(),
                subscription.rebalanceTimeoutMillis(),
                classic.protocols(),
                Bytes.wrap(Utils.toArray(assignment)));
    }

    private Set<PartitionId> idsOf(List<TopicPartition> partitions) {
        Set<PartitionId> ids = new HashSet<>();
        for (TopicPartition partition : partitions) {
            Topic topic = catalog.topic(partition.topic());
            if (topic != null && topic.hasPartition(partition.partition())) {
                ids.add(new PartitionId(topic.id(), partition.partition()));
            }
        }
        return ids;
    }

    private static <T> Optional<T> parse(Bytes bytes, Function<ByteBuffer, T> parser) {
        try {
            return Optional.of(parser.apply(ByteBuffer.wrap(bytes.get())));
        } catch (RuntimeException malformed) {
            return Optional.empty();
        }
    }
}
