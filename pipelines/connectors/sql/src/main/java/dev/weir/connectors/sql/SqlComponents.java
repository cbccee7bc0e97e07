package dev.weir.connectors.sql;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.ComponentProvider;
import java.util.List;
import java.util.Set;

/** Declares {@code sql_insert}, {@code sql_raw} and {@code sql_select}. */
public final class SqlComponents implements ComponentProvider {
    @Override
    public boolean mayDeclare(String name) {
        return Set.of("sql_insert", "sql_raw", "sql_select").contains(name);
    }

    @Override
    public List<Component> components() {
        return SqlFields.components();
    }
}
