package dev.weir.connectors.cdc;

import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyDual;

/**
 * The framing of a slot's stream. The driver has a class for this, but that hides the server's keepalives, by which a
 * server that hangs is told from a quiet one.
 */
final class ReplicationStream {
    /** @param data a message of {@code pgoutput}, or null if the server only says that it has sent all before {@code lsn} */
    record Frame(long lsn, @Nullable ByteBuffer data) {}

    /** The protocol counts microseconds from the year 2000. */
    static final long EPOCH_MILLIS = Instant.parse("2000-01-01T00:00:00Z").toEpochMilli();

    private final CopyDual copy;

    /** Starts where the slot is confirmed. */
    ReplicationStream(Connection replication, ReplicationSlot slot, Publication publication) throws SQLException {
        copy = replication
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyDual("START_REPLICATION SLOT \"%s\" LOGICAL 0/0 (proto_version '1', publication_names '%s')"
                        .formatted(slot.name(), publication.name()));
    }

    /** Null if nothing has arrived. */
    @Nullable
    Frame poll() throws SQLException {
        byte[] bytes = copy.readFromCopy(false);
        if (bytes == null) {
            if (!copy.isActive()) {
                throw new SQLException("the server ended the stream");
            }
            return null;
        }
        ByteBuffer frame = ByteBuffer.wrap(bytes);
        boolean hasData = frame.get() == 'w';
        long lsn = frame.getLong();
        return new Frame(lsn, hasData ? frame.position(frame.position() + 2 * Long.BYTES) : null);
    }

    /** Lets the server forget the transactions that committed before this place. */
    void confirm(long lsn, boolean wantsReply) throws SQLException {
        byte[] status = ByteBuffer.allocate(2 + 4 * Long.BYTES)
                .put((byte) 'r')
                .putLong(lsn)
                .putLong(lsn)
                .putLong(lsn)
                .putLong(1000 * (System.currentTimeMillis() - EPOCH_MILLIS))
                .put((byte) (wantsReply ? 1 : 0))
                .array();
        copy.writeToCopy(status, 0, status.length);
        copy.flushCopy();
    }
}
