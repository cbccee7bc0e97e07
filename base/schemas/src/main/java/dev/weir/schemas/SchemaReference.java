package dev.weir.schemas;

/**
 * Another schema that one needs.
 *
 * @param name how the text calls it: an Avro type, the file of a Protobuf import, or the address in a {@code $ref}
 */
public record SchemaReference(String name, String subject, int version) {
    /** The version that it leads to, by whatever name. */
    public SchemaReference withoutName() {
        return new SchemaReference("", subject, version);
    }

    @Override
    public String toString() {
        return "version " + version + " of '" + subject + "'";
    }
}
