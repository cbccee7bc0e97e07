package dev.weir.connectors.sqs;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.ComponentProvider;
import java.util.List;

/** Declares the input and the output {@code aws_sqs}. */
public final class SqsComponents implements ComponentProvider {
    @Override
    public boolean mayDeclare(String name) {
        return name.equals("aws_sqs");
    }

    @Override
    public List<Component> components() {
        return SqsFields.components();
    }
}
