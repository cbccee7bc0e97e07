package dev.weir.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.weir.schemas.ExactJson;
import dev.weir.schemas.InvalidSchema;
import dev.weir.schemas.SchemaReference;
import dev.weir.schemas.SchemaText;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.avro.SchemaNormalization;
import org.jspecify.annotations.Nullable;

/** What the records of {@code _schemas} come to. It changes only by {@link #replay}. Only {@link #usesOf} and {@link #has} are safe without the store's lock. */
final class RegistryState {
    private static final int VERSION_OVERHEAD_BYTES = 600;
    private static final int RETIRED_ID_BYTES = 80;

    private record SubjectId(String subject, int id) {}

    private final NavigableMap<String, NavigableMap<Integer, StoredVersion>> subjects = new TreeMap<>();
    private final Map<Integer, Map<SchemaReference, StoredVersion>> byId = new ConcurrentHashMap<>();
    /** How many versions of the subject have the id. */
    private final Map<SubjectId, Integer> versionCounts = new ConcurrentHashMap<>();

    private final Map<SchemaText, Integer> idOfSchema = new HashMap<>();
    private final Map<SchemaReference, Set<StoredVersion>> referrers = new HashMap<>();
    /** Configs and modes, by their keys. */
    private final Map<String, JsonNode> settings = new HashMap<>();
    /** How other registries have written a key, where that differs. A removal needs a tombstone for each. */
    private final Map<String, Set<String>> otherSpellings = new HashMap<>();

    /** The fingerprints of ids that have had a version deleted permanently. */
    private final Map<Integer, Long> retired = new HashMap<>();

    private int highestId;
    private long heapBytes;

    /** Throws {@link InvalidSchema}, having changed nothing, for a record that it cannot use. */
    void replay(SchemaRecord record) {
        JsonNode key = ExactJson.readSchema(record.key());
        String subject = key.path("subject").asText("");
        String type = key.path("keytype").asText();
        JsonNode value = record.value();
        if (subject.startsWith(":.")) {
            throw new InvalidSchema("Contexts are not supported");
        }
        switch (type) {
            case SchemaRecord.SCHEMA -> {
                int version = key.path("version").asInt();
                replayVersion(subject, version, value);
                noteSpelling(SchemaRecord.keyOf(subject, version), record);
            }
            case SchemaRecord.CONFIG, SchemaRecord.MODE -> {
                settings.compute(SchemaRecord.keyOf(type, subject), (same, earlier) -> value);
                noteSpelling(SchemaRecord.keyOf(type, subject), record);
            }
            case SchemaRecord.DELETE_SUBJECT ->
                versions(subject, false).stream()
                        .filter(version -> value != null
                                && version.version() <= value.path("version").asInt())
                        .forEach(version -> put(version.softlyDeleted()));
            case SchemaRecord.CLEAR_SUBJECT ->
                (subject.isEmpty() ? List.copyOf(subjects.keySet()) : List.of(subject))
                        .stream()
                                .flatMap(name -> versions(name, true).stream())
                                .filter(version -> value != null && version.deleted())
                                .forEach(this::remove);
            case SchemaRecord.NOOP -> {
                if (value != null && value.has("retiredId")) {
                    retired.put(
                            value.get("retiredId").asInt(),
                            value.path("fingerprint").asLong());
                } else if (value != null) {
                    highestId = Math.max(highestId, value.path("highestId").asInt());
                }
            }
            default -> throw new InvalidSchema("Its keytype '" + type + "' is unknown");
        }
    }

    private void replayVersion(String subject, int version, @Nullable JsonNode value) {
        if (value == null) {
            version(subject, version).ifPresent(this::remove);
            return;
        }
        int id = value.path("id").asInt(-1);
        SchemaText schema = SchemaText.readFrom(value);
        SchemaText known =
                usesOf(id).stream().findAny().map(StoredVersion::schema).orElse(schema);
        if (id < 0 || version < 1 || subject.isEmpty()) {
            throw new InvalidSchema("It lacks an id, a version or a subject");
        } else if (!known.equals(schema)) {
            throw new InvalidSchema("The id " + id + " belongs to another schema");
        }
        put(new StoredVersion(subject, version, id, known, value.path("deleted").asBoolean()));
    }

    private void noteSpelling(String key, SchemaRecord record) {
        if (record.value() == null && key.equals(record.key())) {
            otherSpellings.remove(key);
        } else if (record.value() != null && !key.equals(record.key())) {
            otherSpellings.computeIfAbsent(key, unused -> new HashSet<>()).add(record.key());
        }
    }

    private void put(StoredVersion version) {
        versionCounts.merge(new SubjectId(version.subject(), version.id()), 1, Integer::sum);
        version(version.subject(), version.version()).ifPresent(this::remove);
        subjects.computeIfAbsent(version.subject(), unused -> new TreeMap<>()).put(version.version(), version);
        byId.computeIfAbsent(version.id(), unused -> new ConcurrentHashMap<>(2)).put(version.asReference(), version);
        idOfSchema.putIfAbsent(version.schema(), version.id());
        version.schema()
                .references()
                .forEach(reference -> referrers
                        .computeIfAbsent(reference.withoutName(), unused -> new HashSet<>())
                        .add(version));
        highestId = Math.max(highestId, version.id());
        heapBytes += heapBytesOf(version);
    }

    private void remove(StoredVersion version) {
        versionCounts.computeIfPresent(
                new SubjectId(version.subject(), version.id()), (same, count) -> count == 1 ? null : count - 1);
        subjects.computeIfPresent(version.subject(), (same, versions) -> {
            versions.remove(version.version());
            return versions.isEmpty() ? null : versions;
        });
        Map<SchemaReference, StoredVersion> uses = requireNonNull(byId.get(version.id()));
        uses.remove(version.asReference());
        if (uses.isEmpty()) {
            byId.remove(version.id());
            idOfSchema.remove(version.schema(), version.id());
        }
        version.schema()
                .references()
                .forEach(reference -> referrers.computeIfPresent(reference.withoutName(), (same, all) -> {
                    all.remove(version);
                    return all.isEmpty() ? null : all;
                }));
        heapBytes -= heapBytesOf(version);
    }

    private static long heapBytesOf(StoredVersion version) {
        return VERSION_OVERHEAD_BYTES * (1L + version.schema().references().size())
                + version.subject().length()
                + version.schema().text().length();
    }

    /** Also those whose versions have all been deleted softly. */
    Stream<String> subjectsFrom(String prefix) {
        return subjects.tailMap(prefix).keySet().stream().takeWhile(name -> name.startsWith(prefix));
    }

    /** The oldest first. */
    List<StoredVersion> versions(String subject, boolean withDeleted) {
        return versionsOf(subject).values().stream()
                .filter(version -> withDeleted || !version.deleted())
                .toList();
    }

    Optional<StoredVersion> version(String subject, int version) {
        return Optional.ofNullable(versionsOf(subject).get(version));
    }

    private Map<Integer, StoredVersion> versionsOf(String subject) {
        return requireNonNullElse(subjects.get(subject), Map.of());
    }

    Collection<StoredVersion> usesOf(int id) {
        return byId.getOrDefault(id, Map.of()).values();
    }

    boolean has(String subject, int id) {
        return versionCounts.containsKey(new SubjectId(subject, id));
    }

    Optional<Integer> idOf(SchemaText schema) {
        return Optional.ofNullable(idOfSchema.get(schema));
    }

    Set<StoredVersion> referrersOf(StoredVersion version) {
        return referrers.getOrDefault(version.asReference(), Set.of());
    }

    Optional<JsonNode> setting(String type, String subject) {
        return Optional.ofNullable(settings.get(SchemaRecord.keyOf(type, subject)));
    }

    Set<String> otherSpellingsOf(String key) {
        return otherSpellings.getOrDefault(key, Set.of());
    }

    /** The same text is another schema if its references lead to other ids. */
    long fingerprintOf(SchemaText schema) {
        ArrayNode parts = ExactJson.array().add(schema.format().name()).add(schema.text());
        schema.references()
                .forEach(reference -> parts.add(reference.name())
                        .add(version(reference.subject(), reference.version())
                                .map(StoredVersion::id)
                                .orElse(-1)));
        return SchemaNormalization.fingerprint64(parts.toString().getBytes(UTF_8));
    }

    boolean wasAnotherSchema(int id, SchemaText schema) {
        Long earlier = retired.get(id);
        return earlier != null && earlier != fingerprintOf(schema);
    }

    int highestId() {
        return highestId;
    }

    long heapBytes() {
        return heapBytes + (long) VERSION_OVERHEAD_BYTES * settings.size() + (long) RETIRED_ID_BYTES * retired.size();
    }
}
