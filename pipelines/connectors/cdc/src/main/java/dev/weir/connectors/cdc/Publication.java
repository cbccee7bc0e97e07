package dev.weir.connectors.cdc;

import static dev.weir.connectors.cdc.CdcConnections.column;
import static dev.weir.connectors.cdc.CdcConnections.query;
import static dev.weir.connectors.cdc.CdcConnections.quoted;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;

/** Tells the server which tables to send. It has the name that Redpanda Connect gives it, so their slots carry over. */
record Publication(String name) {
    /** Once such a table is published, the server refuses every UPDATE and DELETE of it. */
    private static final String WITHOUT_IDENTITY = """
            SELECT c.oid::regclass FROM pg_class c
            WHERE c.relkind = 'r' AND c.relpersistence = 'p' AND c.relreplident <> 'f' AND c.oid >= 16384
              AND NOT EXISTS (SELECT FROM pg_index i WHERE i.indrelid = c.oid AND i.indimmediate
                AND (c.relreplident = 'd' AND i.indisprimary OR c.relreplident = 'i' AND i.indisreplident))""";

    static Publication ofSlot(String slot) {
        return new Publication("pglog_stream_" + slot);
    }

    /** For temporary slots without a name. Those of the same tables share it, so that a restart leaves none behind. */
    static Publication ofTables(String schema, List<String> tables) {
        String names = schema + "\0" + String.join("\0", new TreeSet<>(tables));
        return ofSlot("weir_"
                + UUID.nameUUIDFromBytes(names.getBytes(UTF_8)).toString().replace("-", ""));
    }

    /**
     * Makes it hold these tables, or all if there are none. One that is right already needs no rights to change it.
     *
     * @return the tables that were added to a publication that existed
     */
    List<String> reconcile(Connection connection, String schema, List<String> tables) throws SQLException, IOException {
        Set<String> wanted = new TreeSet<>();
        for (String table : tables) {
            wanted.addAll(column(connection, "SELECT ?::text::regclass", quoted(schema) + "." + quoted(table)));
        }
        List<String> forAllTables =
                column(connection, "SELECT puballtables FROM pg_publication WHERE pubname = ?", name);
        if (forAllTables.isEmpty()) {
            requireIdentities(connection, wanted);
            String scope = wanted.isEmpty() ? "ALL TABLES" : "TABLE ONLY " + String.join(", ONLY ", wanted);
            query(connection, "CREATE PUBLICATION " + name + " FOR " + scope + " WITH (publish_via_partition_root)");
            return List.of();
        } else if (forAllTables.contains("t") != wanted.isEmpty()) {
            throw new IOException("the publication " + name + " is " + (wanted.isEmpty() ? "not " : "")
                    + "for all tables, unlike the config; choose another slot_name");
        }
        List<String> present = column(
                connection,
                "SELECT prrelid::regclass FROM pg_publication_rel JOIN pg_publication p ON p.oid = prpubid WHERE pubname = ?",
                name);
        List<String> added =
                wanted.stream().filter(table -> !present.contains(table)).toList();
        for (String table : added) {
            requireIdentities(connection, Set.of(table));
            query(connection, "ALTER PUBLICATION " + name + " ADD TABLE ONLY " + table);
        }
        for (String table : present) {
            if (!wanted.contains(table)) {
                query(connection, "ALTER PUBLICATION " + name + " DROP TABLE ONLY " + table);
            }
        }
        return added;
    }

    private static void requireIdentities(Connection connection, Set<String> tables) throws SQLException, IOException {
        List<String> lacking = new ArrayList<>(tables.isEmpty() ? column(connection, WITHOUT_IDENTITY) : List.of());
        for (String table : tables) {
            lacking.addAll(column(
                    connection,
                    WITHOUT_IDENTITY
                            + " AND (c.oid = ?::text::regclass OR c.oid IN (SELECT relid FROM pg_partition_tree(?::text::regclass)))",
                    table,
                    table));
        }
        if (!lacking.isEmpty()) {
            throw new IOException("the table " + lacking.get(0)
                    + " has no replica identity, so publishing it would make the server refuse its"
                    + " updates and deletes; give it a primary key, or run ALTER TABLE " + lacking.get(0)
                    + " REPLICA IDENTITY FULL");
        }
    }
}
