package dev.weir.registry;

import dev.weir.schemas.SchemaReference;
import dev.weir.schemas.SchemaText;

/** One version of a subject. */
record StoredVersion(String subject, int version, int id, SchemaText schema, boolean deleted) {
    StoredVersion softlyDeleted() {
        return new StoredVersion(subject, version, id, schema, true);
    }

    SchemaReference asReference() {
        return new SchemaReference("", subject, version);
    }
}
