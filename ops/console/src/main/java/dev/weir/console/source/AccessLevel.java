package dev.weir.console.source;

import java.util.Locale;

/** How far a console lets anyone go. Each level includes those before it, and ACLs may allow less. */
public enum AccessLevel {
    /** Names, figures and settings. */
    VIEW,
    /** The contents of records. */
    READ,
    /** Creating, producing, moving and deleting. */
    WRITE;

    public boolean includes(AccessLevel other) {
        return compareTo(other) >= 0;
    }

    public String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
