package dev.weir.schemas.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.schemas.ExactJson;
import dev.weir.schemas.InvalidSchema;
import dev.weir.schemas.SchemaReference;
import dev.weir.schemas.SchemaText;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.List;

/** Confluent's REST API, call by call and without a cache. Each method throws {@link RegistryFailure}. Safe to use from any thread. */
public final class RegistryClient {
    private final RegistryTransport transport;

    public RegistryClient(RegistryTransport transport) {
        this.transport = transport;
    }

    public SchemaText schemaById(int id) {
        return schemaIn(call("GET", "/schemas/ids/" + id, ""));
    }

    public List<String> subjects() {
        return call("GET", "/subjects", "").valueStream().map(JsonNode::asText).toList();
    }

    public List<Integer> versions(String subject) {
        return numbers(call("GET", pathOf(subject) + "/versions", ""));
    }

    public SubjectVersion version(String subject, int version) {
        return versionIn(call("GET", pathOf(subject, version), ""));
    }

    /** The newest version of every subject. */
    public List<SubjectVersion> latestVersions() {
        return call("GET", "/schemas?latestOnly=true", "")
                .valueStream()
                .map(this::versionIn)
                .toList();
    }

    /** Also if it has been deleted softly, since records that need it may remain. */
    public SchemaText referenced(SchemaReference reference) {
        return schemaIn(call("GET", pathOf(reference.subject(), reference.version()) + "?deleted=true", ""));
    }

    /** Returns the schema's id. */
    public int register(String subject, SchemaText schema, boolean normalize) {
        return call("POST", pathOf(subject) + "/versions?normalize=" + normalize, bodyOf(schema))
                .path("id")
                .asInt();
    }

    /** Finds the version that has this schema. */
    public SubjectVersion lookUp(String subject, SchemaText schema, boolean normalize) {
        return versionIn(call("POST", pathOf(subject) + "?normalize=" + normalize, bodyOf(schema)));
    }

    /** Why the subject would refuse the schema as its next version, or nothing if it would take it. */
    public List<String> incompatibilities(String subject, SchemaText schema) {
        JsonNode verdict = call("POST", "/compatibility" + pathOf(subject) + "/versions?verbose=true", bodyOf(schema));
        List<String> reasons =
                verdict.path("messages").valueStream().map(JsonNode::asText).toList();
        return verdict.path("is_compatible").asBoolean()
                ? List.of()
                : reasons.isEmpty() ? List.of("The registry gave no reason") : reasons;
    }

    /** The subject's own level, or else the registry's. */
    public String compatibility(String subject) {
        return call("GET", "/config/" + escaped(subject) + "?defaultToGlobal=true", "")
                .path("compatibilityLevel")
                .asText();
    }

    public void setCompatibility(String subject, String level) {
        call(
                "PUT",
                "/config/" + escaped(subject),
                ExactJson.object().put("compatibility", level).toString());
    }

    /** Returns the versions that it had. A permanent delete must follow a soft one. */
    public List<Integer> deleteSubject(String subject, boolean permanent) {
        return numbers(call("DELETE", pathOf(subject) + "?permanent=" + permanent, ""));
    }

    public void deleteVersion(String subject, int version, boolean permanent) {
        call("DELETE", pathOf(subject, version) + "?permanent=" + permanent, "");
    }

    private JsonNode call(String method, String target, String body) {
        RegistryTransport.Reply reply;
        try {
            reply = transport.send(method, target, body);
        } catch (IOException failure) {
            throw new RegistryFailure(
                    0, 0, "Cannot reach the schema registry at " + transport + ": " + failure.getMessage());
        }
        JsonNode json = ExactJson.read(reply.body().getBytes(UTF_8), reason -> strange(reply));
        if (reply.status() / 100 == 2) {
            return json;
        }
        throw json.has("error_code")
                ? new RegistryFailure(
                        reply.status(),
                        json.get("error_code").asInt(),
                        json.path("message").asText())
                : strange(reply);
    }

    private RegistryFailure strange(RegistryTransport.Reply reply) {
        return new RegistryFailure(
                reply.status(),
                0,
                "The answer of " + transport + " is not that of a schema registry: HTTP " + reply.status() + " "
                        + reply.body().lines().findFirst().orElse(""));
    }

    private SchemaText schemaIn(JsonNode json) {
        try {
            return SchemaText.readFrom(json);
        } catch (InvalidSchema malformed) {
            throw strange(new RegistryTransport.Reply(200, json.toString()));
        }
    }

    private SubjectVersion versionIn(JsonNode json) {
        return new SubjectVersion(
                json.path("subject").asText(),
                json.path("version").asInt(),
                json.path("id").asInt(),
                schemaIn(json));
    }

    private static List<Integer> numbers(JsonNode json) {
        return json.valueStream().map(JsonNode::asInt).toList();
    }

    private static String bodyOf(SchemaText schema) {
        return schema.writeTo(ExactJson.object()).toString();
    }

    private static String pathOf(String subject) {
        return "/subjects/" + escaped(subject);
    }

    private static String pathOf(String subject, int version) {
        return pathOf(subject) + "/versions/"
                + (version == SubjectVersion.LATEST ? "latest" : Integer.toString(version));
    }

    private static String escaped(String subject) {
        return URLEncoder.encode(subject, UTF_8).replace("+", "%20");
    }
}
