package dev.weir.connectors.mongodb;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.ComponentProvider;
import java.util.List;

/** Declares the input, the processor and the output {@code mongodb}. */
public final class MongoComponents implements ComponentProvider {
    @Override
    public boolean mayDeclare(String name) {
        return name.equals("mongodb");
    }

    @Override
    public List<Component> components() {
        return MongoFields.components();
    }
}
