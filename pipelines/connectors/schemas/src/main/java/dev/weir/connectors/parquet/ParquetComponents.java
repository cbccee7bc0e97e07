package dev.weir.connectors.parquet;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.ComponentProvider;
import java.util.List;
import java.util.Set;

/** Declares {@code parquet_encode} and {@code parquet_decode}. */
public final class ParquetComponents implements ComponentProvider {
    @Override
    public boolean mayDeclare(String name) {
        return Set.of("parquet_encode", "parquet_decode").contains(name);
    }

    @Override
    public List<Component> components() {
        return List.of(ParquetEncoder.COMPONENT, ParquetDecoder.COMPONENT);
    }
}
