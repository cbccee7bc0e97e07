package dev.weir.broker.group.classic;

import dev.weir.broker.group.ClassicMemberRecord;
import dev.weir.broker.group.Group;
import dev.weir.broker.group.GroupResult;
import dev.weir.broker.group.SlidingTimeout;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.message.SyncGroupResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.utils.Bytes;
import org.jspecify.annotations.Nullable;

/** A member's record, its session, and its requests that wait for the rest of the group. */
final class ClassicMember {
    /** A newcomer that gave up waiting leaves no trace but its parked request, so that wait has its own bound. */
    private static final long FIRST_JOIN_TIMEOUT_MILLIS = 300_000;

    private final SlidingTimeout session;
    private ClassicMemberRecord record;
    private @Nullable Consumer<JoinGroupResponseData> parkedJoin;
    private @Nullable Consumer<SyncGroupResponseData> parkedSync;
    private boolean newcomer;
    private boolean owesSync;

    ClassicMember(ClassicMemberRecord record, Group host, Function<ClassicMember, GroupResult> onSilence) {
        this.record = record;
        // A member cannot send heartbeats while it waits for us. Its session restarts with our answer.
        this.session = new SlidingTimeout(
                host,
                () -> newcomer || (parkedJoin == null && parkedSync == null)
                        ? onSilence.apply(this)
                        : GroupResult.NONE);
    }

    String id() {
        return record.memberId();
    }

    ClassicMemberRecord record() {
        return record;
    }

    void update(ClassicMemberRecord newRecord) {
        record = newRecord;
    }

    Bytes metadata(String protocolName) {
        return record.protocols().stream()
                .filter(protocol -> protocol.name().equals(protocolName))
                .findFirst()
                .orElseThrow()
                .metadata();
    }

    void arriveAsNewcomer() {
        newcomer = true;
        session.expireIn(FIRST_JOIN_TIMEOUT_MILLIS);
    }

    void renewSession() {
        if (!newcomer) {
            session.expireIn(record.sessionTimeoutMillis());
        }
    }

    boolean hasJoined() {
        return parkedJoin != null;
    }

    /** A repeated request takes the place of the earlier one, which must still be answered. */
    void parkJoin(Consumer<JoinGroupResponseData> reply) {
        replyToJoin(ClassicReplies.joinError(Errors.REBALANCE_IN_PROGRESS, id()));
        parkedJoin = reply;
    }

    void answerJoin(JoinGroupResponseData response) {
        newcomer = false;
        renewSession();
        replyToJoin(response);
    }

    boolean owesSync() {
        return owesSync;
    }

    void owesSync(boolean owes) {
        owesSync = owes;
    }

    void parkSync(Consumer<SyncGroupResponseData> reply) {
        answerSync(ClassicReplies.syncError(Errors.REBALANCE_IN_PROGRESS));
        parkedSync = reply;
    }

    void answerSync(SyncGroupResponseData response) {
        Consumer<SyncGroupResponseData> reply = parkedSync;
        if (reply != null) {
            parkedSync = null;
            renewSession();
            reply.accept(response);
        }
    }

    void failParkedRequests(Errors error) {
        replyToJoin(ClassicReplies.joinError(error, ""));
        answerSync(ClassicReplies.syncError(error));
        session.cancel();
    }

    private void replyToJoin(JoinGroupResponseData response) {
        Consumer<JoinGroupResponseData> reply = parkedJoin;
        if (reply != null) {
            parkedJoin = null;
            reply.accept(response);
        }
    }
}
