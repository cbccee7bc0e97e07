package dev.weir.broker.group;

import dev.weir.log.table.TableChange;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.Errors;

/** What an operation on a group decided: the records to store, and the reply to give once they have been replayed. */
public final class GroupResult {
    public static final GroupResult NONE = new GroupResult(List.of(), false, error -> {});

    /** The operation depends on a write in flight. It has changed nothing, and runs again when a write has ended. */
    public static final GroupResult RETRY = new GroupResult(List.of(), false, error -> {});

    final List<TableChange> records;
    final boolean freesSpace;
    final Consumer<Errors> reply;

    private GroupResult(List<TableChange> records, boolean freesSpace, Consumer<Errors> reply) {
        this.records = records;
        this.freesSpace = freesSpace;
        this.reply = reply;
    }

    /** The reply gets {@link Errors#NONE} if the records were stored, and otherwise the error for the client. */
    public static GroupResult write(List<TableChange> records, Consumer<Errors> reply) {
        return new GroupResult(records, false, reply);
    }

    /** For records that lead to state being removed, which a full disk and a full budget still accept. */
    public static GroupResult writeToFreeSpace(List<TableChange> records, Consumer<Errors> reply) {
        return new GroupResult(records, true, reply);
    }

    /** For an operation that stores nothing. */
    public static <T> GroupResult respond(Consumer<T> reply, T response) {
        return write(List.of(), unused -> reply.accept(response));
    }

    public GroupResult andThen(Consumer<Errors> nextReply) {
        return new GroupResult(records, freesSpace, reply.andThen(nextReply));
    }
}
