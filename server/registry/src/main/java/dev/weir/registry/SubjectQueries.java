package dev.weir.registry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.weir.schemas.ExactJson;
import dev.weir.schemas.SchemaFormat;
import dev.weir.schemas.SchemaText;
import dev.weir.schemas.client.SubjectVersion;
import dev.weir.schemas.protobuf.ProtobufSchema;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.common.acl.AclOperation;

/** The calls that read subjects, versions and ids. */
record SubjectQueries(SchemaStore store, ParsedSchemas parsed) {
    private static final Comparator<StoredVersion> ORDER =
            Comparator.comparing(StoredVersion::subject).thenComparingInt(StoredVersion::version);

    static JsonNode listOf(Stream<? extends JsonNode> items) {
        return ExactJson.array().addAll(items.toList());
    }

    JsonNode subjects(RegistryRequest request) {
        return store.read(state -> listOf(request.page(visibleSubjects(state, request)
                        .filter(subject -> !listed(state, subject, request).isEmpty())
                        .filter(subject -> !request.flag("deletedOnly")
                                || state.versions(subject, false).isEmpty()))
                .map(TextNode::new)));
    }

    JsonNode schemas(RegistryRequest request) {
        return store.read(state ->
                listOf(request.page(visibleSubjects(state, request).flatMap(subject -> {
                            List<StoredVersion> versions = listed(state, subject, request);
                            return versions.stream()
                                    .skip(request.flag("latestOnly") ? Math.max(0, versions.size() - 1) : 0);
                        }))
                        .map(version -> jsonOf(version, version.schema()))));
    }

    private static Stream<String> visibleSubjects(RegistryState state, RegistryRequest request) {
        // Clients ask for every context, or for the default one.
        return state.subjectsFrom(request.parameter("subjectPrefix").replaceFirst("^:[*.]:", ""))
                .filter(request::sees);
    }

    private static List<StoredVersion> listed(RegistryState state, String subject, RegistryRequest request) {
        return request.flag("deletedOnly")
                ? state.versions(subject, true).stream()
                        .filter(StoredVersion::deleted)
                        .toList()
                : state.versions(subject, request.flag("deleted"));
    }

    JsonNode versions(RegistryRequest request) {
        request.require(AclOperation.DESCRIBE, request.subject());
        return store.read(state -> {
            existing(state, request.subject(), request.flag("deleted") || request.flag("deletedOnly"));
            return listOf(request.page(listed(state, request.subject(), request).stream())
                    .map(version -> new IntNode(version.version())));
        });
    }

    JsonNode version(RegistryRequest request) {
        request.require(AclOperation.DESCRIBE, request.subject());
        return store.read(state -> {
            StoredVersion version = named(state, request, request.flag("deleted"));
            return jsonOf(version, inFormat(version.schema(), state, request));
        });
    }

    JsonNode referrers(RegistryRequest request) {
        request.require(AclOperation.DESCRIBE, request.subject());
        return store.read(state -> listOf(request.page(state.referrersOf(named(state, request, true)).stream()
                        .filter(referrer -> !referrer.deleted() && request.sees(referrer.subject()))
                        .map(StoredVersion::id)
                        .distinct()
                        .sorted())
                .map(IntNode::new)));
    }

    /** An id never changes its meaning, so one that this node knows is answered from memory. */
    JsonNode byId(RegistryRequest request) {
        int id = idIn(request);
        SchemaText schema = store.known().stream()
                .flatMap(state -> state.usesOf(id).stream())
                .filter(use -> request.sees(use.subject()))
                .findAny()
                .orElseGet(() -> store.read(state -> visibleUses(state, request).get(0)))
                .schema();
        return (wantsDescriptor(schema, request) ? store.read(state -> inFormat(schema, state, request)) : schema)
                .writeTo(ExactJson.object());
    }

    JsonNode subjectsOfId(RegistryRequest request) {
        return listOf(
                request.page(listedUses(request).map(StoredVersion::subject).distinct())
                        .map(TextNode::new));
    }

    JsonNode versionsOfId(RegistryRequest request) {
        return listOf(request.page(listedUses(request))
                .map(use -> ExactJson.object().put("subject", use.subject()).put("version", use.version())));
    }

    private Stream<StoredVersion> listedUses(RegistryRequest request) {
        return store.read(state -> visibleUses(state, request)).stream()
                .filter(use -> request.flag("deleted") || !use.deleted());
    }

    private static List<StoredVersion> visibleUses(RegistryState state, RegistryRequest request) {
        int id = idIn(request);
        List<StoredVersion> visible = state.usesOf(id).stream()
                .filter(use -> request.sees(use.subject()))
                .sorted(ORDER)
                .toList();
        if (visible.isEmpty()) {
            throw state.usesOf(id).isEmpty()
                    ? RegistryError.SCHEMA_NOT_FOUND.because("Schema " + id + " not found")
                    : RegistryError.FORBIDDEN.because(
                            "This needs the right to describe on the topic of a subject that has schema " + id);
        }
        return visible;
    }

    private static int idIn(RegistryRequest request) {
        try {
            return Integer.parseInt(request.path().get(2));
        } catch (NumberFormatException malformed) {
            throw RegistryError.SCHEMA_NOT_FOUND.because(
                    "Schema " + request.path().get(2) + " not found");
        }
    }

    /** Throws unless there is at least one. */
    static List<StoredVersion> existing(RegistryState state, String subject, boolean withDeleted) {
        List<StoredVersion> versions = state.versions(subject, withDeleted);
        if (versions.isEmpty()) {
            throw RegistryError.SUBJECT_NOT_FOUND.because("Subject '" + subject + "' not found.");
        }
        return versions;
    }

    /** The version that the path names after "versions". */
    static StoredVersion named(RegistryState state, RegistryRequest request, boolean withDeleted) {
        int number = versionIn(request);
        List<StoredVersion> versions = existing(state, request.subject(), withDeleted);
        return number == SubjectVersion.LATEST
                ? versions.get(versions.size() - 1)
                : versions.stream()
                        .filter(version -> version.version() == number)
                        .findAny()
                        .orElseThrow(
                                () -> RegistryError.VERSION_NOT_FOUND.because("Version " + number + " not found."));
    }

    static int versionIn(RegistryRequest request) {
        String text = request.path().get(request.path().get(0).equals("compatibility") ? 4 : 3);
        if (text.equalsIgnoreCase("latest") || text.equals("-1")) {
            return SubjectVersion.LATEST;
        } else if (!text.matches("[1-9]\\d{0,9}") || Long.parseLong(text) > Integer.MAX_VALUE) {
            throw RegistryError.INVALID_VERSION.because(
                    "A version is 'latest' or a number from 1 to 2147483647, not '" + text + "'");
        }
        return Integer.parseInt(text);
    }

    private static boolean wantsDescriptor(SchemaText schema, RegistryRequest request) {
        return schema.format() == SchemaFormat.PROTOBUF
                && request.parameter("format").equals("serialized");
    }

    SchemaText inFormat(SchemaText schema, RegistryState state, RegistryRequest request) {
        return wantsDescriptor(schema, request)
                ? new SchemaText(
                        schema.format(),
                        ((ProtobufSchema) parsed.parse(schema, state)).serialized(),
                        schema.references())
                : schema;
    }

    static ObjectNode jsonOf(StoredVersion version, SchemaText schema) {
        ObjectNode json = schema.writeTo(ExactJson.object()
                .put("subject", version.subject())
                .put("version", version.version())
                .put("id", version.id()));
        return version.deleted() ? json.put("deleted", true) : json;
    }
}
