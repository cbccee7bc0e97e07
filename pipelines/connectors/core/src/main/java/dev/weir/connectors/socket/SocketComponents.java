package dev.weir.connectors.socket;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.ComponentProvider;
import java.util.List;

/** Lists the components of this package. */
public final class SocketComponents implements ComponentProvider {
    @Override
    public boolean mayDeclare(String name) {
        return name.startsWith("socket");
    }

    @Override
    public List<Component> components() {
        return List.of(SocketInput.COMPONENT, SocketServerInput.COMPONENT, SocketOutput.COMPONENT);
    }
}
