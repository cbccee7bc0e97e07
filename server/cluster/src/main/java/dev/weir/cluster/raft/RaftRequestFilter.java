package dev.weir.cluster.raft;

import com.alipay.sofa.jraft.entity.LogId;
import com.alipay.sofa.jraft.entity.RaftOutter.EntryMeta;
import com.alipay.sofa.jraft.error.RaftError;
import com.alipay.sofa.jraft.rpc.RaftServerService;
import com.alipay.sofa.jraft.rpc.RpcRequestClosure;
import com.alipay.sofa.jraft.rpc.RpcRequests.AppendEntriesRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.ErrorResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.InstallSnapshotRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.RequestVoteRequest;
import com.alipay.sofa.jraft.rpc.RpcRequests.RequestVoteResponse;
import com.alipay.sofa.jraft.rpc.RpcRequests.TimeoutNowRequest;
import com.google.protobuf.Message;
import dev.weir.cluster.workarounds.LeaderLease;
import dev.weir.cluster.workarounds.TrimmedEntries;
import dev.weir.cluster.workarounds.UnknownCandidates;
import dev.weir.log.RaftVoter;
import dev.weir.log.RaftVoters;
import dev.weir.log.disk.DiskSpace;
import dev.weir.log.journal.JournalLog;
import dev.weir.log.lane.EntryInspector;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What stands between other nodes' requests and one JRaft node: the member's name, its lease, and its limits. */
final class RaftRequestFilter {
    /** Committed entries wait in memory to be applied, so beyond this a follower takes no more. */
    static final long MAX_BACKLOG_BYTES = 16L * 1024 * 1024;

    /** For entries that were let in earlier and are not written yet. */
    private static final long JOURNAL_MARGIN_BYTES = 512 * 1024;

    private final RaftServerService raft;
    private final String self;
    private final Parts parts;
    private volatile long committedIndex;
    private volatile long firstLeaderCommit;

    RaftRequestFilter(RaftServerService raft, RaftVoter self, Parts parts) {
        this.raft = raft;
        this.self = RaftPeerIds.of(self).toString();
        this.parts = parts;
    }

    /** What a leader had committed when this member first heard of that, or 0. */
    long firstLeaderCommit() {
        return firstLeaderCommit;
    }

    long backlogBytes() {
        return parts.log().bytesBetween(parts.stateMachine().sentIndex(), committedIndex);
    }

    @Nullable
    Message append(AppendEntriesRequest request, RpcRequestClosure done) {
        if (!request.getPeerId().equals(self)) {
            return otherMember();
        }
        if (request.getTerm() > parts.vote().getTerm() && parts.diskHangs().getAsBoolean()) {
            return diskHangs();
        }
        if (!parts.lease().heardFrom(RaftPeerIds.memberOf(request.getServerId()), request.getTerm())
                && parts.vote().getTerm() <= request.getTerm()) {
            return refusal("an election is under way");
        }
        if (request.getEntriesCount() > 0 && parts.space().isExhausted() && !needsNoDiskSpace(request)) {
            return refusal("the disk is full");
        }
        if (request.getEntriesCount() > 0 && backlogBytes() > MAX_BACKLOG_BYTES) {
            return refusal("the replica is still applying earlier entries");
        }
        if (firstLeaderCommit == 0 && request.getTerm() >= parts.vote().getTerm()) {
            firstLeaderCommit = request.getCommittedIndex();
        }
        AppendEntriesRequest rest =
                TrimmedEntries.withoutEntriesThrough(parts.trimmer().markIndex(), request);
        committedIndex = Math.max(committedIndex, Math.min(rest.getCommittedIndex(), rest.getPrevLogIndex()));
        return raft.handleAppendEntriesRequest(rest, done);
    }

    /** A delete must get through to a full disk, and with it whatever else lies before it in the log, short of records. */
    private boolean needsNoDiskSpace(AppendEntriesRequest request) {
        int at = 0;
        for (EntryMeta entry : request.getEntriesList()) {
            if (entry.getDataLen() > 0
                    && EntryInspector.bringsRecords(request.getData().byteAt(at))) {
                return false;
            }
            at += (int) entry.getDataLen();
        }
        return parts.log().hasPrewrittenRoomFor(request.getEntriesCount(), at + JOURNAL_MARGIN_BYTES);
    }

    Message vote(RequestVoteRequest request, boolean invited) {
        if (!request.getPeerId().equals(self)) {
            return otherMember();
        }
        if (parts.diskHangs().getAsBoolean()) {
            return diskHangs();
        }
        if (request.getPreVote()) {
            return preVote(request);
        }
        return parts.lease().allowsElecting(RaftPeerIds.memberOf(request.getServerId()), request.getTerm(), invited)
                ? raft.handleRequestVoteRequest(request)
                : refusal("the replica has just heard from a leader");
    }

    private Message preVote(RequestVoteRequest request) {
        Message answer = raft.handlePreVoteRequest(request);
        long lastIndex = parts.log().lastIndex();
        return answer instanceof RequestVoteResponse response
                        && !response.hasErrorResponse()
                        && UnknownCandidates.deservesPreVote(
                                RaftPeerIds.memberOf(request.getServerId()),
                                new LogId(request.getLastLogIndex(), request.getLastLogTerm()),
                                parts.members().get(),
                                new LogId(lastIndex, parts.log().termAt(lastIndex)),
                                parts.lease())
                ? response.toBuilder().setGranted(true).build()
                : answer;
    }

    @Nullable
    Message timeoutNow(TimeoutNowRequest request, RpcRequestClosure done) {
        if (!request.getPeerId().equals(self)) {
            return otherMember();
        }
        if (parts.diskHangs().getAsBoolean()) {
            return diskHangs();
        }
        parts.lease().invited(request.getTerm());
        return raft.handleTimeoutNowRequest(request, done);
    }

    @Nullable
    Message install(InstallSnapshotRequest request, RpcRequestClosure done) {
        if (!request.getPeerId().equals(self)) {
            return otherMember();
        }
        return parts.diskHangs().getAsBoolean() ? diskHangs() : raft.handleInstallSnapshot(request, done);
    }

    /** JRaft stores a new term while it holds its lock, which would stop the thread that all lanes' heartbeats share. */
    private static Message diskHangs() {
        return refusal("the disk hangs");
    }

    private static Message otherMember() {
        return refusal("the node holds another copy of the lane");
    }

    private static Message refusal(String reason) {
        return ErrorResponse.newBuilder()
                .setErrorCode(RaftError.EBUSY.getNumber())
                .setErrorMsg(reason)
                .build();
    }

    record Parts(
            JournalLog log,
            Supplier<RaftVoters> members,
            VoteFile vote,
            LeaderLease lease,
            LaneStateMachine stateMachine,
            JournalTrimmer trimmer,
            DiskSpace space,
            BooleanSupplier diskHangs) {}
}
