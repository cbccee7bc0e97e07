package dev.weir.broker.group;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.common.message.LeaveGroupRequestData.MemberIdentity;
import org.apache.kafka.common.message.LeaveGroupResponseData;
import org.apache.kafka.common.message.LeaveGroupResponseData.MemberResponse;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** The stored members of a group whose coordinator assigns the work, and their timeouts. */
public abstract class MemberRoster<M extends MemberRoster.Member> {
    /** For a member that is waiting for work, which it can learn of only by asking. */
    public static final int WAITING_INTERVAL_MILLIS = 200;

    protected final Group host;

    private final Removal removal;
    private final Map<String, M> byId = new HashMap<>();
    private final Map<String, String> idsByInstance = new HashMap<>();
    private final Map<String, Timeouts> timeouts = new HashMap<>();

    public interface Member {
        String memberId();

        @Nullable
        String instanceId();

        int rebalanceTimeoutMillis();

        MemberProgress<?> progress();
    }

    /** Stores that these members have gone. */
    public interface Removal {
        GroupResult remove(Set<String> memberIds, Consumer<Errors> reply);
    }

    private record Timeouts(SlidingTimeout session, SlidingTimeout revocation) {}

    protected MemberRoster(Group host, Removal removal) {
        this.host = host;
        this.removal = removal;
    }

    protected abstract long sessionTimeoutMillis(M member);

    public Collection<M> members() {
        return byId.values();
    }

    public @Nullable M withId(@Nullable String memberId) {
        return byId.get(memberId);
    }

    /** By instance id, if there is one. */
    public @Nullable M find(String memberId, @Nullable String instanceId) {
        return byId.get(instanceId == null ? memberId : idsByInstance.get(instanceId));
    }

    /** Applies a member's record, or with null its removal. Returns the member as it was. */
    protected @Nullable M replace(String memberId, @Nullable M member) {
        M old = byId.remove(memberId);
        if (old != null) {
            idsByInstance.remove(old.instanceId());
        }
        if (member == null) {
            Timeouts ended = timeouts.remove(memberId);
            if (ended != null) {
                ended.session().cancel();
                ended.revocation().cancel();
            }
            return old;
        }
        byId.put(memberId, member);
        if (member.instanceId() != null) {
            idsByInstance.put(member.instanceId(), memberId);
        }
        if (old == null) {
            Supplier<GroupResult> expire = () -> expire(memberId);
            timeouts.put(memberId, new Timeouts(new SlidingTimeout(host, expire), new SlidingTimeout(host, expire)));
            renewSession(memberId);
        }
        if (old == null || !old.progress().revoking().equals(member.progress().revoking())) {
            restartRevocation(member);
        }
        return old;
    }

    /** If the removal cannot be stored, the member's timeouts start again. */
    private GroupResult expire(String memberId) {
        return removal.remove(Set.of(memberId), error -> {
            M member = withId(memberId);
            if (member != null) {
                renewSession(memberId);
                restartRevocation(member);
            }
        });
    }

    public void renewSession(String memberId) {
        requireNonNull(timeouts.get(memberId))
                .session()
                .expireIn(sessionTimeoutMillis(requireNonNull(byId.get(memberId))));
    }

    public void restartRevocation(M member) {
        if (member.progress().revoking().isEmpty()) {
            revocationOf(member).cancel();
        } else {
            revocationOf(member).expireIn(member.rebalanceTimeoutMillis());
        }
    }

    protected SlidingTimeout revocationOf(M member) {
        return requireNonNull(timeouts.get(member.memberId())).revocation();
    }

    /** Whether a heartbeat may join with these ids. A static member takes the place of its former self once that has closed. */
    public Errors admit(String memberId, @Nullable String instanceId) {
        M former = find(memberId, instanceId);
        M namesake = withId(memberId);
        if (former != null && !former.memberId().equals(memberId) && !mayHaveClosed(former)) {
            return Errors.UNRELEASED_INSTANCE_ID;
        } else if (former == null && byId.size() >= host.limits().maxMembers()) {
            return Errors.GROUP_MAX_SIZE_REACHED;
        } else if (namesake != null && !Objects.equals(namesake.instanceId(), instanceId)) {
            return Errors.FENCED_INSTANCE_ID;
        }
        return Errors.NONE;
    }

    protected boolean mayHaveClosed(M member) {
        return member.progress().isPaused();
    }

    /** Answers a heartbeat whose records were not stored. */
    public void onRefusedWrite(String memberId, Errors error, Consumer<Errors> reply) {
        Consumer<Errors> refuse = unused -> reply.accept(error);
        // A client gives up on this error, so its work should not wait for its session to end.
        host.submit(
                refuse,
                group -> error == Errors.POLICY_VIOLATION && withId(memberId) != null
                        ? host.whenMembershipIsStored(() -> removal.remove(Set.of(memberId), refuse))
                        : GroupResult.respond(refuse, error));
    }

    /** Anybody who claims to be no member may. */
    public Errors validateOffsetFetch(@Nullable String memberId, int epoch) {
        if (memberId == null && epoch < 0) {
            return Errors.NONE;
        }
        M member = withId(memberId);
        if (member == null) {
            return Errors.UNKNOWN_MEMBER_ID;
        }
        return member.progress().epoch() == epoch ? Errors.NONE : Errors.STALE_MEMBER_EPOCH;
    }

    /** An administrator's removal of members. */
    public GroupResult leave(List<MemberIdentity> leavers, Consumer<LeaveGroupResponseData> reply) {
        var response = new LeaveGroupResponseData();
        Set<String> removed = new HashSet<>();
        for (MemberIdentity leaver : leavers) {
            M member = find(leaver.memberId(), leaver.groupInstanceId());
            Errors error = Errors.NONE;
            if (member == null || removed.contains(member.memberId())) {
                error = Errors.UNKNOWN_MEMBER_ID;
            } else if (!leaver.memberId().isEmpty() && !leaver.memberId().equals(member.memberId())) {
                error = Errors.FENCED_INSTANCE_ID;
            } else {
                removed.add(member.memberId());
            }
            response.members()
                    .add(new MemberResponse()
                            .setMemberId(leaver.memberId())
                            .setGroupInstanceId(leaver.groupInstanceId())
                            .setErrorCode(error.code()));
        }
        return removal.remove(removed, error -> reply.accept(response.setErrorCode(error.code())));
    }
}
