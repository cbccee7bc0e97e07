package dev.weir.connectors.mqtt;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.ComponentProvider;
import java.util.List;

/** Declares the input and the output {@code mqtt}. */
public final class MqttComponents implements ComponentProvider {
    @Override
    public boolean mayDeclare(String name) {
        return name.equals("mqtt");
    }

    @Override
    public List<Component> components() {
        return MqttFields.components();
    }
}
