package dev.weir.connectors.schemas;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.ComponentProvider;
import java.util.List;
import java.util.Set;

/** Declares the processors for formats with a schema. */
public final class SchemaComponents implements ComponentProvider {
    @Override
    public boolean mayDeclare(String name) {
        return Set.of("schema_registry_decode", "schema_registry_encode", "avro", "protobuf", "json_schema")
                .contains(name);
    }

    @Override
    public List<Component> components() {
        return List.of(
                RegistryDecoder.COMPONENT,
                RegistryEncoder.COMPONENT,
                AvroProcessor.COMPONENT,
                ProtobufProcessor.COMPONENT,
                SchemaFields.JSON_SCHEMA);
    }
}
