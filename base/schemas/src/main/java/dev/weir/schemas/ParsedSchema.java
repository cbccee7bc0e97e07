package dev.weir.schemas;

/** A valid schema with its references. Safe to use from any thread. */
public interface ParsedSchema {
    SchemaFormat format();

    /** The same for texts that differ only in their layout. */
    String canonicalText();

    /** The same also for texts that differ in an order that has no meaning. */
    String normalizedText();

    /** For Protobuf it is that of the first message. */
    RecordCodec codec(JsonForm form);
}
