package dev.weir.broker.group.consumer;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.api.CoordinatorAssignment;
import dev.weir.broker.api.WireStrings;
import dev.weir.broker.group.ClassicMemberRecord;
import dev.weir.broker.group.Group;
import dev.weir.broker.group.GroupHandover;
import dev.weir.broker.group.GroupProtocol;
import dev.weir.broker.group.GroupResult;
import dev.weir.broker.group.JoinRequest;
import dev.weir.log.PartitionId;
import dev.weir.log.memory.GrowthPriority;
import dev.weir.log.memory.StateKind;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.internals.ConsumerProtocol;
import org.apache.kafka.common.message.HeartbeatRequestData;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.SyncGroupRequestData;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * Serves the classic members of a consumer group. A join takes the member one step, and is answered at once with its epoch as the
 * generation. None of them leads. A heartbeat has a member join again when there is a further step for it.
 */
record ClassicRequestProcessor(
        Group host, ConsumerMembers roster, MemberReconciler reconciler, ClassicConsumers classics) {
    GroupResult join(JoinRequest request, Consumer<JoinGroupResponseData> reply) {
        String givenId = request.data().memberId();
        String instanceId = request.data().groupInstanceId();
        String memberId = givenId.isEmpty() ? request.newMemberId() : givenId;
        Consumer<Errors> refuse = error -> reply.accept(new JoinGroupResponseData()
                .setErrorCode(error.code())
                .setMemberId(error == Errors.MEMBER_ID_REQUIRED ? memberId : givenId));
        ClassicMemberRecord said = request.asNewMember(memberId);
        ConsumerMemberRecord stored = roster.find(memberId, instanceId);
        ClassicConsumers.Joined joined =
                request.data().protocolType().equals(ConsumerProtocol.PROTOCOL_TYPE) && sharesAProtocol(said)
                        ? classics.read(said).orElse(null)
                        : null;
        if (joined == null) {
            return GroupResult.respond(refuse, Errors.INCONSISTENT_GROUP_PROTOCOL);
        }
        Errors error =
                givenId.isEmpty() || stored == null ? admit(request, stored, joined) : validate(givenId, instanceId);
        if (error != Errors.NONE) {
            return GroupResult.respond(refuse, error);
        }
        boolean returns = stored != null && !givenId.isEmpty();
        ConsumerMemberRecord member = stored == null
                ? ConsumerMemberRecord.newcomer(memberId, joined.subscription())
                : returns ? stored : stored.succeededBy(memberId, roster.epoch());
        // Its instance id stays, also if this request leaves it out.
        MemberSubscription subscription =
                joined.subscription().withInstanceId(member.subscription().instanceId());
        return reconciler.reconcile(
                stored,
                member.withSubscription(subscription),
                Optional.of(returns ? joined.owned() : Set.of()),
                step -> {
                    if (step.member().progress().revoking().isEmpty()) {
                        roster.restartRevocation(step.member());
                    }
                    reply.accept(new JoinGroupResponseData()
                            .setMemberId(memberId)
                            .setGenerationId(step.member().epoch())
                            .setProtocolType(ConsumerProtocol.PROTOCOL_TYPE)
                            .setProtocolName(said.protocols().get(0).name()));
                },
                refuse);
    }

    /** The classic members need one once they are alone again. */
    private boolean sharesAProtocol(ClassicMemberRecord joiner) {
        Set<String> shared = new HashSet<>(namesOf(joiner.protocols()));
        for (ConsumerMemberRecord member : roster.members()) {
            MemberSubscription.Classic classic = member.subscription().classic();
            if (classic != null) {
                shared.retainAll(namesOf(classic.protocols()));
            }
        }
        return !shared.isEmpty();
    }

    private static Set<String> namesOf(List<GroupProtocol> protocols) {
        return Set.copyOf(protocols.stream().map(GroupProtocol::name).toList());
    }

    /** For a newcomer, or for the successor of a static member. The ids that are given out are not remembered. */
    private Errors admit(JoinRequest request, @Nullable ConsumerMemberRecord former, ClassicConsumers.Joined joined) {
        boolean hasId = !request.data().memberId().isEmpty();
        boolean isStatic = request.data().groupInstanceId() != null;
        long bytes = 2000
                + 13L
                        * request.protocols().stream()
                                .mapToLong(protocol -> protocol.metadata().get().length)
                                .sum();
        if (former != null) {
            return Errors.NONE;
        } else if (hasId
                && (isStatic
                        || !joined.owned().isEmpty()
                        || !WireStrings.canEcho(request.data().memberId()))) {
            // One that was dropped must learn that others have its partitions.
            return Errors.UNKNOWN_MEMBER_ID;
        } else if (roster.members().size() >= host.limits().maxMembers()) {
            return Errors.GROUP_MAX_SIZE_REACHED;
        } else if (!host.budget().admits(StateKind.GROUPS, bytes, GrowthPriority.BULK)) {
            return Errors.POLICY_VIOLATION;
        }
        return !hasId && !isStatic && request.requiresKnownMemberId() ? Errors.MEMBER_ID_REQUIRED : Errors.NONE;
    }

    private Errors validate(String memberId, @Nullable String instanceId) {
        ConsumerMemberRecord member = roster.find(memberId, instanceId);
        if (member != null && !member.memberId().equals(memberId)) {
            return Errors.FENCED_INSTANCE_ID;
        }
        return member != null && member.isClassic() ? Errors.NONE : Errors.UNKNOWN_MEMBER_ID;
    }

    private Errors validate(String memberId, @Nullable String instanceId, int generation) {
        Errors error = validate(memberId, instanceId);
        return error == Errors.NONE && requireNonNull(roster.withId(memberId)).epoch() != generation
                ? Errors.ILLEGAL_GENERATION
                : error;
    }

    GroupResult sync(SyncGroupRequestData request, Consumer<SyncGroupResponseData> reply) {
        Errors error = validate(request.memberId(), request.groupInstanceId(), request.generationId());
        if (error != Errors.NONE) {
            return GroupResult.respond(reply, new SyncGroupResponseData().setErrorCode(error.code()));
        }
        ConsumerMemberRecord stored = requireNonNull(roster.withId(request.memberId()));
        ClassicMemberRecord member = classics.asClassic(stored);
        String protocol = Objects.requireNonNullElse(
                request.protocolName(), member.protocols().get(0).name());
        if (!member.supports(protocol)
                || (request.protocolType() != null && !request.protocolType().equals(ConsumerProtocol.PROTOCOL_TYPE))) {
            return GroupResult.respond(
                    reply, new SyncGroupResponseData().setErrorCode(Errors.INCONSISTENT_GROUP_PROTOCOL.code()));
        }
        roster.renewSession(member.memberId());
        return GroupResult.respond(
                reply,
                new CoordinatorAssignment(stored.subscription().topics())
                        .setProtocolType(ConsumerProtocol.PROTOCOL_TYPE)
                        .setProtocolName(protocol)
                        .setAssignment(member.assignment().get()));
    }

    Errors heartbeat(HeartbeatRequestData request) {
        Errors error = validate(request.memberId(), request.groupInstanceId(), request.generationId());
        if (error != Errors.NONE) {
            return error;
        }
        ConsumerMemberRecord member = requireNonNull(roster.withId(request.memberId()));
        roster.renewSession(member.memberId());
        // With nobody else left, its join makes the group a classic one.
        if (!hasAStep(member) && (host.isWritingMembership() || !mayHandOver())) {
            return Errors.NONE;
        }
        roster.awaitRejoin(member);
        return Errors.REBALANCE_IN_PROGRESS;
    }

    /** Each join stops an eager consumer, so it waits until all that it lacks is free. */
    private boolean hasAStep(ConsumerMemberRecord member) {
        List<PartitionId> lacking = member.target().stream()
                .filter(partition -> !member.progress().held().containsKey(partition))
                .toList();
        return member.epoch() != roster.epoch()
                || !member.progress().revoking().isEmpty()
                || (!lacking.isEmpty() && Collections.disjoint(roster.heldByAnyone(), lacking));
    }

    /** A classic group has one generation for all, and one that had another would lose its partitions. */
    private boolean mayHandOver() {
        return roster.areAllClassic()
                && roster.members().stream()
                        .allMatch(member -> member.progress().isReconciledTo(roster.epoch()));
    }

    Optional<GroupHandover> handOver() {
        if (!mayHandOver()) {
            return Optional.empty();
        }
        return Optional.of(new GroupHandover(
                roster.epoch(),
                roster.members().stream().map(classics::asClassic).toList(),
                roster.members().stream()
                        .map(member -> ConsumerGroupRecords.removeMember(host.groupId(), member.memberId()))
                        .toList()));
    }
}
