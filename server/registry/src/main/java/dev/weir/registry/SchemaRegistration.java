package dev.weir.registry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.registry.compatibility.CompatibilityLevel;
import dev.weir.schemas.ExactJson;
import dev.weir.schemas.InvalidSchema;
import dev.weir.schemas.ParsedSchema;
import dev.weir.schemas.SchemaFormat;
import dev.weir.schemas.SchemaReference;
import dev.weir.schemas.SchemaText;
import dev.weir.schemas.client.SubjectVersion;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.acl.AclOperation;

/** The calls that are given a schema: to register it, to find it, or to check it. */
record SchemaRegistration(SchemaStore store, ParsedSchemas parsed, SubjectQueries queries) {
    private static final int MAX_SUBJECT_CHARS = 255;
    private static final int MAX_REPORTED = 10;

    /** The text is as it would be stored. */
    private record Offered(SchemaText text, ParsedSchema schema, boolean isNormalized) {}

    JsonNode register(RegistryRequest request) {
        String subject = checked(request.subject());
        request.require(AclOperation.WRITE, subject);
        JsonNode body = request.json();
        return store.change(state -> {
            Offered offered = offered(body, state, request);
            int id = numberIn(body, "id", -1);
            int version = numberIn(body, "version", 0);
            Optional<StoredVersion> same = find(offered, state.versions(subject, false), state)
                    .filter(known -> (id < 0 || id == known.id()) && (version <= 0 || version == known.version()));
            if (same.isPresent()) {
                return new SchemaStore.Change<>(List.of(), answerOf(same.get()));
            }
            StoredVersion added = RegistrySettings.writableMode(state, subject) == RegistrySettings.Mode.IMPORT
                    ? imported(offered, subject, id, version, state)
                    : next(offered, subject, id, version, state);
            // The stored form may be longer than what was sent, and must still be within the limits.
            parsed.parse(added.schema(), state);
            return new SchemaStore.Change<>(List.of(SchemaRecord.of(added)), answerOf(added));
        });
    }

    /** Older clients refuse a field that they do not know. */
    private static JsonNode answerOf(StoredVersion version) {
        return ExactJson.object().put("id", version.id());
    }

    static String checked(String subject) {
        if (subject.isEmpty()
                || subject.length() > MAX_SUBJECT_CHARS
                || subject.chars().anyMatch(Character::isISOControl)) {
            throw RegistryError.INVALID_SUBJECT.because(
                    "A subject has 1 to " + MAX_SUBJECT_CHARS + " characters, and no control character");
        } else if (subject.startsWith(":.")) {
            throw RegistryError.INVALID_SUBJECT.because(
                    "Contexts are not supported, so a subject cannot begin with ':.'");
        }
        return subject;
    }

    private static int numberIn(JsonNode body, String field, int otherwise) {
        if (body.hasNonNull(field) && !body.get(field).isInt()) {
            throw new InvalidSchema("The field '" + field + "' must be a whole number below 2147483648");
        }
        return body.path(field).asInt(otherwise);
    }

    private StoredVersion next(Offered offered, String subject, int id, int version, RegistryState state) {
        if (id > 0) {
            throw RegistryError.NOT_PERMITTED.because("An id can be given only while the subject's mode is IMPORT");
        } else if (version > 0 && version != nextVersion(state, subject)) {
            throw new InvalidSchema("The next version is " + nextVersion(state, subject) + ", not " + version);
        }
        List<String> violations = violations(offered, subject, state);
        if (!violations.isEmpty()) {
            throw RegistryError.INCOMPATIBLE.because(
                    "The schema is incompatible with an earlier one of the subject '%s', whose level is %s. %s"
                            .formatted(
                                    subject, RegistrySettings.levelOf(state, subject), String.join(". ", violations)));
        }
        return new StoredVersion(
                subject,
                nextVersion(state, subject),
                state.idOf(offered.text()).orElseGet(() -> after(state.highestId())),
                offered.text(),
                false);
    }

    private StoredVersion imported(Offered offered, String subject, int id, int version, RegistryState state) {
        if (id < 0) {
            throw RegistryError.NOT_PERMITTED.because("While the subject's mode is IMPORT, a schema needs an id");
        }
        List<StoredVersion> holder = state.usesOf(id).stream().limit(1).toList();
        if (!holder.isEmpty() && find(offered, holder, state).isEmpty()) {
            throw RegistryError.NOT_PERMITTED.because("The id " + id + " belongs to another schema");
        } else if (holder.isEmpty() && state.wasAnotherSchema(id, offered.text())) {
            throw RegistryError.NOT_PERMITTED.because(
                    "The id " + id
                            + " belonged to another schema, which was deleted permanently. Records and clients may still mean that one");
        } else if (state.version(subject, version)
                .filter(taken -> taken.id() != id)
                .isPresent()) {
            throw RegistryError.NOT_PERMITTED.because("Version " + version + " of the subject has another id");
        }
        return new StoredVersion(
                subject,
                version > 0 ? version : nextVersion(state, subject),
                id,
                holder.isEmpty() ? offered.text() : holder.get(0).schema(),
                false);
    }

    private static int nextVersion(RegistryState state, String subject) {
        return after(state.versions(subject, true).stream()
                .mapToInt(StoredVersion::version)
                .max()
                .orElse(0));
    }

    private static int after(int number) {
        if (number == Integer.MAX_VALUE) {
            throw RegistryError.NOT_PERMITTED.because("No id or version is left above " + number);
        }
        return number + 1;
    }

    JsonNode lookUp(RegistryRequest request) {
        request.require(AclOperation.DESCRIBE, request.subject());
        JsonNode body = request.json();
        return store.read(state -> {
            List<StoredVersion> versions = SubjectQueries.existing(state, request.subject(), request.flag("deleted"));
            StoredVersion found = find(offered(body, state, request), versions, state)
                    .orElseThrow(() -> RegistryError.SCHEMA_NOT_FOUND.because("Schema not found"));
            return SubjectQueries.jsonOf(found, queries.inFormat(found.schema(), state, request));
        });
    }

    JsonNode check(RegistryRequest request) {
        String subject = request.subject();
        request.require(AclOperation.DESCRIBE, subject);
        JsonNode body = request.json();
        List<String> violations = store.read(state -> {
            Offered offered = offered(body, state, request);
            if (request.path().size() < 5
                    || (SubjectQueries.versionIn(request) == SubjectVersion.LATEST
                            && state.versions(subject, false).isEmpty())) {
                return violations(offered, subject, state);
            }
            StoredVersion earlier =
                    state.versions(subject, false).isEmpty() ? null : SubjectQueries.named(state, request, false);
            if (earlier == null) {
                throw RegistryError.VERSION_NOT_FOUND.because(
                        "Version " + SubjectQueries.versionIn(request) + " not found.");
            }
            return RegistrySettings.levelOf(state, subject)
                    .violations(offered.schema(), parsed.parse(earlier.schema(), state), earlier.version());
        });
        ObjectNode verdict = ExactJson.object().put("is_compatible", violations.isEmpty());
        if (request.flag("verbose")) {
            violations.forEach(verdict.putArray("messages")::add);
        }
        return verdict;
    }

    private List<String> violations(Offered offered, String subject, RegistryState state) {
        CompatibilityLevel level = RegistrySettings.levelOf(state, subject);
        List<StoredVersion> versions = level == CompatibilityLevel.NONE ? List.of() : state.versions(subject, false);
        List<String> found = new ArrayList<>();
        for (int i = versions.size() - 1;
                i >= (level.isTransitive() ? 0 : Math.max(0, versions.size() - 1)) && found.size() < MAX_REPORTED;
                i--) {
            found.addAll(level.violations(
                    offered.schema(),
                    parsed.parse(versions.get(i).schema(), state),
                    versions.get(i).version()));
        }
        return found;
    }

    private Offered offered(JsonNode body, RegistryState state, RegistryRequest request) {
        for (String field : List.of("metadata", "ruleSet")) {
            // A rule may ask for a field to be encrypted, so it must not be dropped in silence.
            if (body.path(field).valueStream().anyMatch(part -> !part.isEmpty())) {
                throw new InvalidSchema("Data contracts are not supported, so '" + field + "' must be empty");
            }
        }
        SchemaText given = SchemaText.readFrom(body);
        List<SchemaReference> references = given.references().stream()
                .map(reference -> resolved(reference, state, request))
                .toList();
        ParsedSchema schema = parsed.parse(new SchemaText(given.format(), given.text(), references), state);
        boolean normalizes = request.flag("normalize") || RegistrySettings.normalizes(state, request.subject());
        return new Offered(textOf(schema, references, normalizes), schema, normalizes);
    }

    private static SchemaReference resolved(SchemaReference reference, RegistryState state, RegistryRequest request) {
        request.require(AclOperation.DESCRIBE, reference.subject());
        int version = state.versions(reference.subject(), false).stream()
                .mapToInt(StoredVersion::version)
                .filter(number -> number == reference.version() || reference.version() == SubjectVersion.LATEST)
                .max()
                .orElseThrow(() -> new InvalidSchema("The schema refers to " + reference + ", which does not exist"));
        return new SchemaReference(reference.name(), reference.subject(), version);
    }

    /** Avro's references stay in their order, since one may need those before it. */
    private static SchemaText textOf(ParsedSchema schema, List<SchemaReference> references, boolean normalized) {
        boolean sorts = normalized && schema.format() != SchemaFormat.AVRO;
        return new SchemaText(
                schema.format(),
                normalized ? schema.normalizedText() : schema.canonicalText(),
                sorts
                        ? references.stream()
                                .distinct()
                                .sorted(Comparator.comparing(SchemaReference::name))
                                .toList()
                        : references);
    }

    /** The newest that is the same schema. Another registry may have stored it in another layout. */
    private Optional<StoredVersion> find(Offered offered, List<StoredVersion> versions, RegistryState state) {
        List<StoredVersion> newestFirst = new ArrayList<>(versions);
        Collections.reverse(newestFirst);
        return newestFirst.stream()
                .filter(version -> version.schema().equals(offered.text()))
                .findFirst()
                .or(() -> newestFirst.stream()
                        .filter(version -> isInAnotherLayout(offered, version.schema(), state))
                        .findFirst());
    }

    private boolean isInAnotherLayout(Offered offered, SchemaText stored, RegistryState state) {
        try {
            return stored.format() == offered.text().format()
                    && textOf(parsed.parse(stored, state), stored.references(), offered.isNormalized())
                            .equals(offered.text());
        } catch (InvalidSchema acceptedElsewhere) {
            return false;
        }
    }
}
