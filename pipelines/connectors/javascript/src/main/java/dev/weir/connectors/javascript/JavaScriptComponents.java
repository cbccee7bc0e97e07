package dev.weir.connectors.javascript;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.ComponentProvider;
import java.util.List;

/** Declares the processor {@code javascript}. */
public final class JavaScriptComponents implements ComponentProvider {
    @Override
    public boolean mayDeclare(String name) {
        return name.equals("javascript");
    }

    @Override
    public List<Component> components() {
        return List.of(JavaScriptProcessor.COMPONENT);
    }
}
