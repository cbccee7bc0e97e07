package dev.weir.connectors.search;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.ComponentProvider;
import java.util.List;

/** Declares {@code opensearch}, and {@code elasticsearch} under each of its names. */
public final class SearchComponents implements ComponentProvider {
    @Override
    public boolean mayDeclare(String name) {
        return name.equals("opensearch") || name.startsWith("elasticsearch");
    }

    @Override
    public List<Component> components() {
        return SearchFields.components();
    }
}
