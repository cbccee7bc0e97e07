package dev.weir.connectors.cdc;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.ComponentProvider;
import java.util.List;
import java.util.Set;

/** Declares the input {@code postgres_cdc}, and its older name. */
public final class CdcComponents implements ComponentProvider {
    @Override
    public boolean mayDeclare(String name) {
        return Set.of("postgres_cdc", "pg_stream").contains(name);
    }

    @Override
    public List<Component> components() {
        return CdcFields.components();
    }
}
