package dev.weir.connectors.amqp;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.ComponentProvider;
import java.util.List;

/** Declares the input and the output {@code amqp_0_9}. */
public final class AmqpComponents implements ComponentProvider {
    @Override
    public boolean mayDeclare(String name) {
        return name.equals("amqp_0_9");
    }

    @Override
    public List<Component> components() {
        return AmqpFields.components();
    }
}
