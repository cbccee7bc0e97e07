package dev.weir.connectors.s3;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.ComponentProvider;
import java.util.List;
import java.util.Set;

/** Declares the input and the output {@code aws_s3}. */
public final class S3Components implements ComponentProvider {
    @Override
    public boolean mayDeclare(String name) {
        return Set.of("aws_s3").contains(name);
    }

    @Override
    public List<Component> components() {
        return S3Fields.components();
    }
}
