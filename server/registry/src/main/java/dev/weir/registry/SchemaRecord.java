package dev.weir.registry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.schemas.ExactJson;
import org.jspecify.annotations.Nullable;

/** One record of {@code _schemas}, in Confluent's format. Compaction compares keys byte by byte, so their fields keep Confluent's order. */
record SchemaRecord(String key, @Nullable JsonNode value) {
    static final String SCHEMA = "SCHEMA";
    static final String CONFIG = "CONFIG";
    static final String MODE = "MODE";
    static final String DELETE_SUBJECT = "DELETE_SUBJECT";
    static final String CLEAR_SUBJECT = "CLEAR_SUBJECT";
    static final String NOOP = "NOOP";

    static SchemaRecord of(StoredVersion version) {
        ObjectNode value = ExactJson.object()
                .put("subject", version.subject())
                .put("version", version.version())
                .put("id", version.id());
        return new SchemaRecord(
                keyOf(version.subject(), version.version()),
                version.schema().writeTo(value).put("deleted", version.deleted()));
    }

    static SchemaRecord removal(StoredVersion version) {
        return new SchemaRecord(keyOf(version.subject(), version.version()), null);
    }

    /** Deletes the versions up to this one softly. */
    static SchemaRecord subjectDeleted(String subject, int lastVersion) {
        return new SchemaRecord(
                keyOf(DELETE_SUBJECT, subject),
                ExactJson.object().put("subject", subject).put("version", lastVersion));
    }

    /** Keeps an id from being given again once compaction has taken its schema. Other registries pass over a key of this type. */
    static SchemaRecord highestId(int id) {
        return new SchemaRecord(
                ExactJson.object().put("keytype", NOOP).put("magic", 0).toString(),
                ExactJson.object().put("highestId", id));
    }

    /** Keeps an import from giving the id to another schema. Nodes and clients may still have the deleted one in memory. */
    static SchemaRecord retiredId(int id, long fingerprint) {
        return new SchemaRecord(
                keyOf(NOOP, "weir.retired.id." + id),
                ExactJson.object().put("retiredId", id).put("fingerprint", fingerprint));
    }

    static String keyOf(String subject, int version) {
        return ExactJson.object()
                .put("keytype", SCHEMA)
                .put("subject", subject)
                .put("version", version)
                .put("magic", 1)
                .toString();
    }

    /** The empty subject stands for the whole registry. */
    static String keyOf(String type, String subject) {
        return ExactJson.object()
                .put("keytype", type)
                .put("subject", subject.isEmpty() ? null : subject)
                .put("magic", 0)
                .toString();
    }
}
