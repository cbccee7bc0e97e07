package dev.weir.connectors.query;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.ComponentProvider;
import java.util.List;
import java.util.Set;

/** Declares {@code jq} and {@code jmespath}. */
public final class QueryComponents implements ComponentProvider {
    @Override
    public boolean mayDeclare(String name) {
        return Set.of("jq", "jmespath").contains(name);
    }

    @Override
    public List<Component> components() {
        return List.of(JqProcessor.COMPONENT, JmesPathProcessor.COMPONENT);
    }
}
