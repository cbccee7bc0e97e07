package dev.weir.connectors.cdc;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a table, in the order in which the server sends their values.
 *
 * @param key the indexes of the columns that tell its rows apart. With none, all its changes keep their order.
 */
record PublishedTable(String schema, String name, List<Column> columns, List<Integer> key) {
    record Column(String name, int typeOid) {}

    String sqlName() {
        return CdcConnections.quoted(schema) + "." + CdcConnections.quoted(name);
    }

    /** What the changes of this row are ordered by. No value can hold the separator. */
    String keyOf(List<@Nullable String> values) {
        StringBuilder text = new StringBuilder(schema).append('\0').append(name);
        key.forEach(index -> text.append('\0').append(values.get(index)));
        return text.toString();
    }

    Map<String, @Nullable Object> objectOf(List<@Nullable String> values) {
        Map<String, @Nullable Object> object = new HashMap<>();
        for (int index = 0; index < columns.size(); index++) {
            Column column = columns.get(index);
            object.put(column.name(), PostgresText.valueOf(column.typeOid(), values.get(index)));
        }
        return object;
    }
}
