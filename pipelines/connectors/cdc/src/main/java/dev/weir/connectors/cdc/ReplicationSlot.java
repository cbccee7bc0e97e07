package dev.weir.connectors.cdc;

import static dev.weir.connectors.cdc.CdcConnections.column;
import static dev.weir.connectors.cdc.CdcConnections.query;
import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.replication.LogSequenceNumber;

/** A logical replication slot, as seen through a connection for queries. Its name needs no escaping. */
record ReplicationSlot(Connection control, String name) {
    /** A snapshot that has all the transactions before a place in the log, and no other. */
    record Export(long lsn, String snapshot) {}

    ReplicationSlot withSuffix(String suffix) {
        return new ReplicationSlot(control, name + suffix);
    }

    boolean exists() throws SQLException {
        return !read("slot_name").isEmpty();
    }

    boolean isActive() throws SQLException {
        return !read("active_pid").isEmpty();
    }

    /** Waits for the transactions that are open. The snapshot can be imported until the connection is next used. */
    Export create(Connection replication, boolean temporary) throws SQLException {
        List<@Nullable String> row = query(
                        replication,
                        "CREATE_REPLICATION_SLOT \"" + name + (temporary ? "\" TEMPORARY" : "\"")
                                + " LOGICAL pgoutput EXPORT_SNAPSHOT")
                .get(0);
        return new Export(LogSequenceNumber.valueOf(requireNonNull(row.get(1))).asLong(), requireNonNull(row.get(2)));
    }

    /** The copy is permanent. */
    void copyTo(ReplicationSlot copy) throws SQLException {
        query(control, "SELECT pg_copy_logical_replication_slot(?, ?, false)", name, copy.name);
    }

    /** Waits until nobody reads it. */
    void drop(Connection replication) throws SQLException {
        query(replication, "DROP_REPLICATION_SLOT \"" + name + "\" WAIT");
    }

    long confirmedLsn() throws SQLException {
        return number("confirmed_flush_lsn - '0/0'");
    }

    long lagBytes() throws SQLException {
        return Math.max(
                0,
                number(
                        "CASE WHEN pg_is_in_recovery() THEN pg_last_wal_replay_lsn() ELSE pg_current_wal_lsn() END - confirmed_flush_lsn"));
    }

    private long number(String expression) throws SQLException {
        return Long.parseLong(read(expression).stream()
                .findFirst()
                .orElseThrow(() -> new SQLException("the slot " + name + " is gone, or is not a logical one")));
    }

    private List<String> read(String expression) throws SQLException {
        return column(control, "SELECT " + expression + " FROM pg_replication_slots WHERE slot_name = ?", name);
    }
}
