package dev.weir.log.lane;

import dev.weir.log.Members;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The journal entries that name a lane's members, which is all that consensus needs to know of commands. */
public final class MemberEntries {
    private MemberEntries() {}

    public static ByteBuffer encode(Members members) {
        Command command = new Command.SetMembers(members);
        ByteBuffer payload = ByteBuffer.allocate(Command.PREFIX_BYTES + command.bodyBytes());
        command.writeBody(payload.put(command.type()).putLong(0));
        return payload.flip();
    }

    /** Null for any other command. */
    public static @Nullable Members decode(ByteBuffer payload) {
        return payload.get(payload.position()) == Command.SetMembers.TYPE
                ? Members.readFrom(payload.duplicate().position(payload.position() + Command.PREFIX_BYTES))
                : null;
    }
}
