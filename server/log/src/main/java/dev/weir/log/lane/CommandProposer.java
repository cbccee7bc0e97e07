package dev.weir.log.lane;

import dev.weir.log.ProposalOutcome;
import dev.weir.log.journal.Journal;
import dev.weir.log.journal.JournalEntry;
import dev.weir.log.journal.JournalProposal;
import dev.weir.log.loop.Loop;
import dev.weir.log.partition.AppendResult;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts a lane's commands into its journal, applies each as it commits, and tells its caller how it ended. */
final class CommandProposer {
    private static final Logger LOG = LoggerFactory.getLogger(CommandProposer.class);

    private final Loop loop;
    private final Journal journal;
    private final LaneState state;
    private final Listener listener;

    CommandProposer(Loop loop, Journal journal, LaneState state, Listener listener) {
        this.loop = loop;
        this.journal = journal;
        this.state = state;
        this.listener = listener;
    }

    /** The time that a command would get now. */
    long nowMillis() {
        return loop.nowMillis();
    }

    void propose(LaneCommand command, boolean needsSync, Completion completion) {
        journal.append(new Proposed(command, needsSync, completion));
    }

    interface Completion {
        /** Only an append that was applied has a result. */
        void complete(ProposalOutcome outcome, @Nullable AppendResult result);
    }

    interface Listener {
        void applied(JournalEntry entry);

        void refusedForSpace();

        void failed(Throwable cause);
    }

    private final class Proposed implements JournalProposal {
        private final LaneCommand command;
        private final int sizeInBytes;
        private final boolean needsSync;
        private final Completion completion;

        Proposed(LaneCommand command, boolean needsSync, Completion completion) {
            this.command = command;
            this.sizeInBytes = LaneCommand.PREFIX_BYTES + command.bodyBytes();
            this.needsSync = needsSync;
            this.completion = completion;
        }

        @Override
        public int sizeInBytes() {
            return sizeInBytes;
        }

        @Override
        public void writeTo(ByteBuffer out) {
            command.writeBody(out.put(command.type()).putLong(loop.nowMillis()));
        }

        @Override
        public boolean needsSync() {
            return needsSync;
        }

        @Override
        public void committed(JournalEntry entry) {
            AppendResult result;
            try {
                result = state.apply(entry);
            } catch (IOException | RuntimeException | OutOfMemoryError failure) {
                listener.failed(failure);
                abandoned();
                return;
            }
            listener.applied(entry);
            complete(ProposalOutcome.APPLIED, result);
        }

        @Override
        public void refused() {
            listener.refusedForSpace();
            complete(ProposalOutcome.DISK_FULL, null);
        }

        @Override
        public void abandoned() {
            complete(ProposalOutcome.UNKNOWN, null);
        }

        private void complete(ProposalOutcome outcome, @Nullable AppendResult result) {
            try {
                completion.complete(outcome, result);
            } catch (RuntimeException bug) {
                // The rest of the group must still be applied.
                LOG.error("A caller of a lane failed on its result", bug);
            }
        }
    }
}
