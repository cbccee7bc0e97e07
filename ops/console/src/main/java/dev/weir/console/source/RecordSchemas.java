package dev.weir.console.source;

import dev.weir.http.HttpRefusal;
import java.util.Optional;

/** The node's schema registry, as one caller may use it during one request. */
public interface RecordSchemas {
    /** For a console that has no registry. */
    RecordSchemas NONE = new RecordSchemas() {};

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Decoded(int schemaId, byte[] json) {}

    /** Empty unless it begins with an id that the caller may read, and can be read by that schema. */
    default Optional<Decoded> decode(byte[] record) {
        return Optional.empty();
    }

    /** With the subject's newest schema. Throws {@link HttpRefusal}. */
    default byte[] encode(String subject, byte[] json) {
        throw HttpRefusal.badRequest("This console has no schema registry");
    }
}
