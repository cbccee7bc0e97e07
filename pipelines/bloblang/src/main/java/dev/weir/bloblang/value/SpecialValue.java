package dev.weir.bloblang.value;

/** Results that are not data. They never get inside an array or an object. */
public enum SpecialValue {
    /** From {@code deleted()}: removes whatever it is assigned to. */
    DELETED,
    /** From a conditional with no matching branch: the assignment is skipped. */
    NOTHING,
    /** The context at the top of a mapping: the message's document, which may never need parsing. */
    DOCUMENT,
    /** Stands for null in metadata, so that callers get a map without nulls. It is written as null. */
    NULL {
        @Override
        public String toString() {
            return "null";
        }
    }
}
