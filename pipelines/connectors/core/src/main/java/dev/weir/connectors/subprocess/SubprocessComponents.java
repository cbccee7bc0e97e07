package dev.weir.connectors.subprocess;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.ComponentProvider;
import java.util.List;

/** Lists the components of this package. */
public final class SubprocessComponents implements ComponentProvider {
    @Override
    public boolean mayDeclare(String name) {
        return name.equals("subprocess");
    }

    @Override
    public List<Component> components() {
        return List.of(SubprocessInput.COMPONENT, SubprocessProcessor.COMPONENT, SubprocessOutput.COMPONENT);
    }
}
