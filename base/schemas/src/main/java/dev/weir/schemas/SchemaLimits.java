package dev.weir.schemas;

/** Bounds on a schema, which keep the time and the memory that it takes in proportion to its text. */
public final class SchemaLimits {
    /** In UTF-8. A schema has to fit in one record of {@code _schemas}. */
    public static final int MAX_BYTES = 1_000_000;

    /** Of types within types, and of references within references. */
    public static final int MAX_DEPTH = 100;

    /** Of a record as JSON. Converting a level can take over a kilobyte of a thread's stack, which holds one megabyte. */
    public static final int MAX_RECORD_DEPTH = 200;

    /** With those of the references themselves. */
    public static final int MAX_REFERENCES = 1000;

    /** The texts of all of those together. */
    public static final int MAX_REFERENCED_CHARS = 8_000_000;

    /** Of an Avro schema in which each use of a named type is written out. */
    public static final int MAX_EXPANDED_TYPES = 1_000_000;

    private static final int MAX_MESSAGE_CHARS = 1000;

    private SchemaLimits() {}

    public static void checkDepth(int depth) {
        if (depth > MAX_DEPTH) {
            throw tooDeep();
        }
    }

    public static InvalidSchema tooDeep() {
        return new InvalidSchema("The schema is nested more than " + MAX_DEPTH + " levels deep");
    }

    /** Libraries quote their input in their messages, however long it is. */
    public static String shortened(String message) {
        return message.length() <= MAX_MESSAGE_CHARS ? message : message.substring(0, MAX_MESSAGE_CHARS) + "...";
    }
}
