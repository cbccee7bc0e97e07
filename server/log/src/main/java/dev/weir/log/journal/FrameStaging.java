package dev.weir.log.journal;

import dev.weir.log.disk.DirectMemory;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;

/** Gathers frames in reused direct buffers while the group before them is being written. */
final class FrameStaging {
    private static final int SMALL_BLOCK_BYTES = 64 * 1024;
    private static final int LARGE_BLOCK_BYTES = 2 * 1024 * 1024;

    // No more are ever pooled than were in use at once, which the lane bounds.
    private final Deque<ByteBuffer> smallBlocks = new ArrayDeque<>();
    private final Deque<ByteBuffer> largeBlocks = new ArrayDeque<>();
    private Group open = new Group();

    void add(long index, int term, JournalProposal proposal) {
        int position = open.bytes;
        ByteBuffer payload = addFrame(index, term, proposal.sizeInBytes(), proposal::writeTo);
        open.entries.add(new Staged(proposal, new JournalEntry(new JournalIndex(index), term, payload), position));
        open.needsSync |= proposal.needsSync();
    }

    /** An entry that no caller here waits for. */
    void add(JournalEntry entry) {
        ByteBuffer payload = entry.payload();
        addFrame(entry.index().value(), entry.term(), payload.remaining(), out -> out.put(payload.duplicate()));
        open.needsSync = true;
    }

    /** Returns the payload. */
    private ByteBuffer addFrame(long index, int term, int payloadBytes, Consumer<ByteBuffer> payload) {
        int bytes = JournalFrame.sizeFor(payloadBytes);
        ByteBuffer block = blockWithRoomFor(bytes);
        int payloadStart = block.position() + JournalFrame.HEADER_BYTES;
        JournalFrame.putEntry(block, index, term, payloadBytes, payload);
        open.bytes += bytes;
        open.lastTerm = term;
        return block.slice(payloadStart, payloadBytes);
    }

    void addMark(long nextIndex, int term, boolean sync) {
        JournalFrame.putMark(blockWithRoomFor(JournalFrame.HEADER_BYTES), nextIndex, term);
        open.bytes += JournalFrame.HEADER_BYTES;
        open.needsSync |= sync;
    }

    private ByteBuffer blockWithRoomFor(int bytes) {
        List<ByteBuffer> blocks = open.blocks;
        if (blocks.isEmpty() || blocks.get(blocks.size() - 1).remaining() < bytes) {
            if (bytes > LARGE_BLOCK_BYTES) {
                blocks.add(ByteBuffer.allocate(bytes));
            } else if (blocks.isEmpty() && bytes <= SMALL_BLOCK_BYTES) {
                blocks.add(smallBlocks.isEmpty() ? DirectMemory.allocate(SMALL_BLOCK_BYTES) : smallBlocks.pop());
            } else {
                blocks.add(largeBlocks.isEmpty() ? DirectMemory.allocate(LARGE_BLOCK_BYTES) : largeBlocks.pop());
            }
        }
        return blocks.get(blocks.size() - 1);
    }

    int bytes() {
        return open.bytes;
    }

    Group take() {
        Group taken = open;
        open = new Group();
        return taken;
    }

    /** Takes the group's buffers back, and returns the proposals that are still in it. */
    List<JournalProposal> discard(Group group) {
        for (ByteBuffer block : group.blocks) {
            if (block.capacity() <= LARGE_BLOCK_BYTES) {
                (block.capacity() == SMALL_BLOCK_BYTES ? smallBlocks : largeBlocks).push(block.clear());
            }
        }
        return group.entries.isEmpty()
                ? List.of()
                : group.entries.stream().map(Staged::proposal).toList();
    }

    /** The frames of one write. */
    static final class Group {
        final List<ByteBuffer> blocks = new ArrayList<>(2);
        final Queue<Staged> entries = new ArrayDeque<>(4);
        int bytes;
        boolean needsSync;

        /** Of its last entry, or 0 if it has only marks. */
        int lastTerm;
    }

    /** The position is that of its frame in the group. */
    record Staged(JournalProposal proposal, JournalEntry entry, int position) {}
}
