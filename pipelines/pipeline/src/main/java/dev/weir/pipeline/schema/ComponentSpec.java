package dev.weir.pipeline.schema;

/** A component that configs can name. Its shape reads the component's config into whatever later builds it. */
public record ComponentSpec(ComponentKind kind, String name, String doc, ValueShape<?> shape) {}
