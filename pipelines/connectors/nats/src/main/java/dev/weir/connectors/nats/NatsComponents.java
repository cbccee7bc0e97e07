package dev.weir.connectors.nats;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.ComponentProvider;
import java.util.List;
import java.util.Set;

/** Declares the inputs and outputs {@code nats} and {@code nats_jetstream}. */
public final class NatsComponents implements ComponentProvider {
    @Override
    public boolean mayDeclare(String name) {
        return Set.of("nats", "nats_jetstream").contains(name);
    }

    @Override
    public List<Component> components() {
        return NatsFields.components();
    }
}
