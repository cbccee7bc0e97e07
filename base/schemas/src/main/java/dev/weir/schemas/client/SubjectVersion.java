package dev.weir.schemas.client;

import dev.weir.schemas.SchemaText;

/** One version of a subject. */
public record SubjectVersion(String subject, int version, int id, SchemaText schema) {
    /** Stands for a subject's newest version. */
    public static final int LATEST = -1;
}
