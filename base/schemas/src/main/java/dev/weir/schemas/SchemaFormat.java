package dev.weir.schemas;

/** The names are those of a registry's {@code schemaType}. */
public enum SchemaFormat {
    AVRO,
    PROTOBUF,
    JSON
}
