package dev.weir.connectors.kinesis;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.ComponentProvider;
import java.util.List;
import java.util.Set;

/** Declares {@code aws_kinesis}, as an input and as an output. */
public final class KinesisComponents implements ComponentProvider {
    @Override
    public boolean mayDeclare(String name) {
        return Set.of("aws_kinesis").contains(name);
    }

    @Override
    public List<Component> components() {
        return KinesisFields.components();
    }
}
