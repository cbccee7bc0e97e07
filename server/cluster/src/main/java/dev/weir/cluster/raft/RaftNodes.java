package dev.weir.cluster.raft;

import com.alipay.sofa.jraft.JRaftServiceFactory;
import com.alipay.sofa.jraft.Node;
import com.alipay.sofa.jraft.NodeManager;
import com.alipay.sofa.jraft.RaftServiceFactory;
import com.alipay.sofa.jraft.StateMachine;
import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.entity.codec.LogEntryCodecFactory;
import com.alipay.sofa.jraft.entity.codec.v2.LogEntryV2CodecFactory;
import com.alipay.sofa.jraft.option.NodeOptions;
import com.alipay.sofa.jraft.option.RaftOptions;
import com.alipay.sofa.jraft.storage.LogStorage;
import com.alipay.sofa.jraft.storage.RaftMetaStorage;
import com.alipay.sofa.jraft.storage.SnapshotStorage;
import dev.weir.cluster.workarounds.BufferRecycling;
import dev.weir.cluster.workarounds.ProposalWindow;
import dev.weir.cluster.workarounds.SharedPools;
import dev.weir.log.RaftVoter;
import java.io.IOException;

/** Starts JRaft nodes with Weir's storage and settings. */
final class RaftNodes {

    /** Larger requests cost less for each byte. JRaft makes a buffer for each, and G1 handles those of half a region badly. */
    private static final int REQUEST_BYTES = (int)
            Math.max(192 * 1024, Math.min(1024 * 1024, Runtime.getRuntime().maxMemory() / 8192));

    private static final int REQUESTS_IN_FLIGHT = 32;
    private static final int GROUP_COMMIT_BYTES = 4 * 1024 * 1024;
    private static final int CATCH_UP_ENTRIES = 256;
    /** They are most of what an idle cluster does. With fewer, a short pause would cost a leader its lease. */
    private static final int HEARTBEATS_IN_A_TIMEOUT = 5;

    private RaftNodes() {}

    static Node start(RaftVoter self, RaftClient.Options options, StateMachine machine, JRaftServiceFactory storage)
            throws IOException {
        BufferRecycling.turnOff();
        SharedPools.letIdleThreadsEnd(options);
        int timeoutMillis = (int) options.host.electionTimeout().toMillis();
        options.setFsm(machine);
        options.setServiceFactory(storage);
        options.setElectionTimeoutMs(timeoutMillis);
        options.setSnapshotUri("checkpoints");
        options.setSnapshotIntervalSecs(0);
        options.setDisableCli(true);

        // A timer of its own would wake a thousand times a second.
        options.setSharedTimerPool(true);
        options.setSharedElectionTimer(true);
        options.setSharedVoteTimer(true);
        options.setSharedStepDownTimer(true);
        options.setSharedSnapshotTimer(true);
        options.setRpcProcessorThreadPoolSize(3);
        options.setCatchupMargin(CATCH_UP_ENTRIES);
        // A copy takes as long as it takes, and the network notices a peer that has gone.
        options.setRpcInstallSnapshotTimeout(Integer.MAX_VALUE);
        RaftOptions raft = options.getRaftOptions();
        raft.setMaxElectionDelayMs(timeoutMillis / 3);
        raft.setElectionHeartbeatFactor(HEARTBEATS_IN_A_TIMEOUT);
        ProposalWindow.sizeQueues(raft);
        raft.setMaxBodySize(REQUEST_BYTES);
        raft.setMaxReplicatorInflightMsgs(REQUESTS_IN_FLIGHT);
        raft.setMaxAppendBufferSize(GROUP_COMMIT_BYTES);
        PeerId peer = RaftPeerIds.of(self);
        NodeManager.getInstance().addAddress(peer.getEndpoint());
        Node node = RaftServiceFactory.createRaftNode(
                "lane" + options.lane.number() + "-" + options.host.clusterId().get(), peer);
        if (!node.init(options)) {
            node.shutdown();
            throw new IOException(options.lane + " cannot start its Raft group from what is stored");
        }
        return node;
    }

    record Storages(RaftLog log, VoteFile vote, RaftSnapshots snapshots) implements JRaftServiceFactory {
        @Override
        public LogStorage createLogStorage(String uri, RaftOptions options) {
            return log;
        }

        @Override
        public SnapshotStorage createSnapshotStorage(NodeOptions options) {
            return snapshots;
        }

        @Override
        public RaftMetaStorage createRaftMetaStorage(String uri, RaftOptions options) {
            return vote;
        }

        /** Required, but never used. */
        @Override
        public LogEntryCodecFactory createLogEntryCodecFactory() {
            return LogEntryV2CodecFactory.getInstance();
        }
    }
}
