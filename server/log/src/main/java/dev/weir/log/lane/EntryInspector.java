package dev.weir.log.lane;

import dev.weir.log.RaftVoters;
import dev.weir.log.batch.BatchHeader;
import dev.weir.log.disk.NewerFormatException;
import dev.weir.log.table.TableChange;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** All that consensus needs to know of commands: which name a lane's members, and which bring records. */
public final class EntryInspector {
    private static final int MOST_UNCHECKED_BYTES = 64 * 1024;

    private EntryInspector() {}

    /** Tells from the first byte of an entry's payload. */
    public static boolean bringsRecords(byte first) {
        return isAppend(first) || first == LaneCommand.Move.WITH_RECORDS;
    }

    static boolean isAppend(byte first) {
        return first == LaneCommand.Append.TYPE;
    }

    /** A batch has a second checksum, and other commands are mostly too small for a false correction to be likely. */
    static boolean vouchesForCorrected(ByteBuffer payload) {
        if (!isAppend(payload.get(0))) {
            return payload.limit() <= MOST_UNCHECKED_BYTES;
        }
        BatchHeader batch = new BatchHeader(payload, LaneCommand.Append.BATCH_AT);
        return payload.limit() >= batch.start() + BatchHeader.BYTES
                && batch.sizeInBytes() == payload.limit() - batch.start()
                && batch.matchesItsCrc();
    }

    public static ByteBuffer membersCommand(RaftVoters members) {
        return payloadOf(new LaneCommand.SetMembers(members));
    }

    /** With a time that does not move the lane's. */
    static ByteBuffer payloadOf(LaneCommand command) {
        ByteBuffer payload = ByteBuffer.allocate(LaneCommand.PREFIX_BYTES + command.bodyBytes());
        command.writeBody(payload.put(command.type()).putLong(0));
        return payload.flip();
    }

    /** Null for any other command. */
    public static @Nullable RaftVoters membersIn(ByteBuffer payload) {
        return payload.get(payload.position()) == LaneCommand.SetMembers.TYPE
                ? RaftVoters.readFrom(payload.duplicate().position(payload.position() + LaneCommand.PREFIX_BYTES))
                : null;
    }

    public static ByteBuffer tableCommand(List<TableChange> changes) {
        return payloadOf(new LaneCommand.WriteTable(changes));
    }

    /** Empty for a command that writes no table. */
    public static List<TableChange> tableChangesIn(ByteBuffer payload) throws NewerFormatException {
        ByteBuffer body = payload.duplicate().position(payload.position() + LaneCommand.PREFIX_BYTES);
        return payload.get(payload.position()) == LaneCommand.WriteTable.TYPE
                ? ((LaneCommand.WriteTable) LaneCommand.read(LaneCommand.WriteTable.TYPE, body)).changes()
                : List.of();
    }

    /** The leader's clock, or 0 for a command that has no time. */
    public static long millisOf(ByteBuffer payload) {
        return payload.getLong(payload.position() + 1);
    }
}
