package dev.weir.connectors.query;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.ComponentProvider;
import java.util.List;
import java.util.Set;

/** Declares the processors that pick values out of JSON and text. */
public final class QueryComponents implements ComponentProvider {
    @Override
    public boolean mayDeclare(String name) {
        return Set.of("jq", "jmespath", "grok", "parse_log").contains(name);
    }

    @Override
    public List<Component> components() {
        return List.of(
                JqProcessor.COMPONENT, JmesPathProcessor.COMPONENT, GrokProcessor.COMPONENT, SyslogParser.COMPONENT);
    }
}
