package dev.weir.connectors.sql;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.ComponentProvider;
import java.util.List;
import java.util.Set;

/** Declares the outputs {@code sql_insert} and {@code sql_raw}. */
public final class SqlComponents implements ComponentProvider {
    @Override
    public boolean mayDeclare(String name) {
        return Set.of("sql_insert", "sql_raw").contains(name);
    }

    @Override
    public List<Component> components() {
        return SqlFields.components();
    }
}
