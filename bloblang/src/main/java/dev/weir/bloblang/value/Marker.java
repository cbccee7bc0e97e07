package dev.weir.bloblang.value;

/** Results that are not data. They never get inside an array or an object. */
public enum Marker {
    /** From {@code deleted()}: removes whatever it is assigned to. */
    DELETED,
    /** From a conditional with no matching branch: the assignment is skipped. */
    NOTHING,
    /** The context at the top of a mapping: the message's document, which may never need parsing. */
    DOCUMENT
}
