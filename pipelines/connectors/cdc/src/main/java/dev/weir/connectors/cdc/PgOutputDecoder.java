package dev.weir.connectors.cdc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.bloblang.Json;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Message;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes messages of version 1 of {@code pgoutput}'s protocol, which sends whole transactions in the order of their commits. */
final class PgOutputDecoder {
    private static final String PRIMARY_KEY = """
            SELECT attname FROM pg_index JOIN pg_attribute ON attrelid = indrelid AND attnum = ANY (indkey)
            WHERE indrelid = ?::oid AND indisprimary AND indimmediate""";

    private static final byte[] NO_ROW = Json.write(null);

    /** @param omitted the indexes of the large values that did not change */
    private record Tuple(List<@Nullable String> values, List<Integer> omitted) {}

    private final ChangeFeed feed;
    private final Connection control;
    private final ToastedValues toasted;
    private final boolean marksTransactions;
    private final Map<Integer, PublishedTable> tables = new HashMap<>();
    private long completeLsn;
    private boolean inTransaction;
    private String commitMillis = "";
    private int xid;

    PgOutputDecoder(ChangeFeed feed, Connection control, Config config, long startLsn) {
        this.feed = feed;
        this.control = control;
        this.toasted = new ToastedValues(control, config.get(CdcFields.UNCHANGED_TOAST_VALUE));
        this.marksTransactions = config.get(CdcFields.TRANSACTION_MARKERS);
        this.completeLsn = startLsn;
    }

    /** The feed has every change of every transaction that committed before this place. */
    long completeLsn() {
        return completeLsn;
    }

    /** Whether the frame shows that the transactions before this place have all been seen. */
    boolean isPast(ReplicationStream.Frame frame, long lsn) {
        ByteBuffer data = frame.data();
        return data == null
                ? !inTransaction && frame.lsn() >= lsn
                : data.get(data.position()) == 'B' && data.getLong(data.position() + 1) >= lsn;
    }

    void accept(ReplicationStream.Frame frame) throws SQLException, InterruptedException {
        ByteBuffer data = frame.data();
        if (data == null) {
            // This lets the slot move on while only other tables change.
            completeLsn = inTransaction ? completeLsn : Math.max(completeLsn, frame.lsn());
            return;
        }
        switch (data.get()) {
            case 'B' -> {
                inTransaction = true;
                data.getLong();
                commitMillis = Long.toString(ReplicationStream.EPOCH_MILLIS + data.getLong() / 1000);
                xid = data.getInt();
                mark("begin", frame.lsn());
            }
            case 'C' -> {
                mark("commit", frame.lsn());
                inTransaction = false;
                completeLsn = Math.max(completeLsn, data.getLong(data.position() + 1 + Long.BYTES));
            }
            case 'R' -> readRelation(data);
            case 'I' -> readChange("insert", frame.lsn(), data);
            case 'U' -> readChange("update", frame.lsn(), data);
            case 'D' -> readChange("delete", frame.lsn(), data);
            case 'T' -> {
                int count = data.getInt();
                data.get();
                for (int index = 0; index < count; index++) {
                    addEvent("truncate", tableOf(data).name(), frame.lsn());
                }
            }
            default -> {
                // The name of a type, or the origin of a transaction.
            }
        }
    }

    private void mark(String operation, long lsn) throws SQLException, InterruptedException {
        if (marksTransactions) {
            addEvent(operation, "", lsn);
        }
    }

    private void addEvent(String operation, String table, long lsn) throws SQLException, InterruptedException {
        ChangeFeed.Position position = positionAt(lsn);
        feed.addForAllRows(position, Message.of(NO_ROW, metadataOf(operation, table, position)));
    }

    private void readRelation(ByteBuffer data) throws SQLException, InterruptedException {
        int oid = data.getInt();
        String schema = readName(data);
        String name = readName(data);
        // The server then flags every column as part of the key, though most change.
        boolean identityIsFull = data.get() == 'f';
        List<String> primaryKey =
                identityIsFull ? CdcConnections.column(control, PRIMARY_KEY, Integer.toUnsignedString(oid)) : List.of();
        List<PublishedTable.Column> columns = new ArrayList<>();
        List<Integer> key = new ArrayList<>();
        for (int index = 0, count = data.getShort(); index < count; index++) {
            boolean flagged = (data.get() & 1) != 0;
            var column = new PublishedTable.Column(readName(data), data.getInt());
            data.getInt();
            columns.add(column);
            if (identityIsFull ? primaryKey.contains(column.name()) : flagged) {
                key.add(index);
            }
        }
        var table = new PublishedTable(schema, name, columns, key);
        PublishedTable earlier = tables.put(oid, table);
        if (earlier != null && !earlier.equals(table)) {
            // Its rows may have other keys now.
            feed.keepOneOrder();
        }
    }

    private void readChange(String operation, long lsn, ByteBuffer data) throws SQLException, InterruptedException {
        PublishedTable table = tableOf(data);
        boolean hasOld = data.get() != 'N';
        Tuple old = hasOld ? readTuple(data, null) : null;
        if (hasOld && data.hasRemaining()) {
            data.get();
        }
        Tuple row = data.hasRemaining() ? readTuple(data, old) : requireNonNull(old);

        ChangeFeed.Position position = positionAt(lsn);
        Map<String, Object> metadata = metadataOf(operation, table.name(), position);
        if (old != null) {
            Map<String, @Nullable Object> before = table.objectOf(old.values());
            toasted.mark(before, table, old.omitted());
            metadata.put("before", before);
        }
        Map<String, @Nullable Object> object = table.objectOf(row.values());
        if (!row.omitted().isEmpty()) {
            toasted.fill(object, table, row.values(), row.omitted(), xid);
        }
        Message message = Message.of(Json.write(object), metadata);
        String key = table.keyOf(row.values());
        if (old == null || key.equals(table.keyOf(old.values()))) {
            feed.addForRow(position, key, message);
        } else {
            feed.addForAllRows(position, message);
        }
    }

    private PublishedTable tableOf(ByteBuffer data) {
        return requireNonNull(tables.get(data.getInt()), "the server sent a change before its table");
    }

    private ChangeFeed.Position positionAt(long lsn) {
        return new ChangeFeed.Position(
                (Long.toHexString(lsn >>> Integer.SIZE) + "/" + Integer.toHexString((int) lsn))
                        .toUpperCase(Locale.ROOT),
                completeLsn);
    }

    private Map<String, Object> metadataOf(String operation, String table, ChangeFeed.Position position) {
        Map<String, Object> metadata = new HashMap<>();
        metadata.put("table", table);
        metadata.put("operation", operation);
        metadata.put("lsn", position.name());
        metadata.put("commit_ts_ms", commitMillis);
        return metadata;
    }

    /** A value that did not change is taken from the old row, if that has it. */
    private static Tuple readTuple(ByteBuffer data, @Nullable Tuple old) {
        Tuple tuple = new Tuple(new ArrayList<>(), new ArrayList<>());
        for (int index = 0, count = data.getShort(); index < count; index++) {
            byte kind = data.get();
            String value = kind == 't'
                    ? readText(data, data.getInt())
                    : kind == 'u' && old != null ? old.values().get(index) : null;
            if (kind == 'u' && value == null) {
                tuple.omitted().add(index);
            }
            tuple.values().add(value);
        }
        return tuple;
    }

    private static String readName(ByteBuffer data) {
        int length = 0;
        while (data.get(data.position() + length) != 0) {
            length++;
        }
        String name = readText(data, length);
        data.get();
        return name;
    }

    private static String readText(ByteBuffer data, int length) {
        String text = new String(data.array(), data.arrayOffset() + data.position(), length, UTF_8);
        data.position(data.position() + length);
        return text;
    }
}
