package dev.weir.log.lane;

import dev.weir.log.Members;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** All that consensus needs to know of commands: which name a lane's members, and which bring records. */
public final class Entries {
    private Entries() {}

    /** Tells from the first byte of an entry's payload. */
    public static boolean bringsRecords(byte first) {
        return first == Command.Append.TYPE;
    }

    public static ByteBuffer naming(Members members) {
        return payloadOf(new Command.SetMembers(members));
    }

    /** With a time that does not move the lane's. */
    static ByteBuffer payloadOf(Command command) {
        ByteBuffer payload = ByteBuffer.allocate(Command.PREFIX_BYTES + command.bodyBytes());
        command.writeBody(payload.put(command.type()).putLong(0));
        return payload.flip();
    }

    /** Null for any other command. */
    public static @Nullable Members membersIn(ByteBuffer payload) {
        return payload.get(payload.position()) == Command.SetMembers.TYPE
                ? Members.readFrom(payload.duplicate().position(payload.position() + Command.PREFIX_BYTES))
                : null;
    }
}
