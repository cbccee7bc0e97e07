package dev.weir.schemas.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.Error;
import com.networknt.schema.ExecutionConfig;
import com.networknt.schema.ExecutionContext;
import com.networknt.schema.OutputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaException;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import com.networknt.schema.resource.ResourceLoader;
import com.networknt.schema.resource.SchemaLoader;
import dev.weir.schemas.ExactJson;
import dev.weir.schemas.InvalidSchema;
import dev.weir.schemas.JsonForm;
import dev.weir.schemas.ParsedSchema;
import dev.weir.schemas.RecordCodec;
import dev.weir.schemas.RecordMismatch;
import dev.weir.schemas.SchemaFormat;
import java.io.ByteArrayInputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A JSON Schema. Without a {@code $schema} that names another draft it is read as draft 7, as by Confluent. */
public final class JsonSchema implements ParsedSchema, RecordCodec {
    private static final int MAX_REPORTED = 5;
    private static final int STEPS_PER_BYTE = 1000;
    private static final Map<SpecificationVersion, Schema> META_SCHEMAS = new ConcurrentHashMap<>();

    private final JsonNode root;
    private final JsonSchemaLinks links;
    private final Schema validator;
    private final long schemaChars;

    private JsonSchema(JsonNode root, Map<String, String> references) {
        this.root = root;
        schemaChars = root.toString().length()
                + references.values().stream().mapToLong(String::length).sum();
        links = new JsonSchemaLinks(root, references);
        SpecificationVersion draft = draftOf(root);
        List<Error> faults = META_SCHEMAS
                .computeIfAbsent(
                        draft,
                        version -> SchemaRegistry.withDefaultDialect(version)
                                .getSchema(SchemaLocation.of(version.getDialectId())))
                .validate(root);
        if (!faults.isEmpty()) {
            throw new InvalidSchema("The schema is not valid JSON Schema: " + describe(faults));
        }
        SchemaLoader loader = SchemaLoader.builder()
                .resourceLoaders(loaders -> loaders.add(ownResources()))
                .allow(address -> links.resourceAt(address.toString()) != null
                        || address.toString().matches("https?://json-schema\\.org/.*"))
                .build();
        // Loading every $ref beforehand takes exponential time, and the links have been checked already.
        validator = SchemaRegistry.withDefaultDialect(
                        draft,
                        registry -> registry.schemaLoader(loader)
                                .schemaRegistryConfig(SchemaRegistryConfig.builder()
                                        .preloadSchema(false)
                                        .regularExpressionFactory(BoundedPattern::new)
                                        .build()))
                .getSchema(SchemaLocation.of(JsonSchemaLinks.BASE), withKnownDraft(root));
    }

    /** The references are texts, by the addresses that the schema uses for them. */
    public static ParsedSchema parse(String text, Map<String, String> references) {
        try {
            return new JsonSchema(ExactJson.readSchema(text), references);
        } catch (SchemaException | IllegalArgumentException malformed) {
            throw new InvalidSchema("The schema is not valid JSON Schema: " + malformed.getMessage());
        }
    }

    private ResourceLoader ownResources() {
        return address -> {
            JsonNode document = links.resourceAt(address.toString());
            return document == null
                    ? null
                    : () -> new ByteArrayInputStream(
                            withKnownDraft(document).toString().getBytes(UTF_8));
        };
    }

    private static SpecificationVersion draftOf(JsonNode document) {
        String named = document.path("$schema").asText();
        return named.contains("draft-04")
                ? SpecificationVersion.DRAFT_4
                : named.contains("draft-06")
                        ? SpecificationVersion.DRAFT_6
                        : named.contains("2019-09")
                                ? SpecificationVersion.DRAFT_2019_09
                                : named.contains("2020-12")
                                        ? SpecificationVersion.DRAFT_2020_12
                                        : SpecificationVersion.DRAFT_7;
    }

    /** The validator would try to load any other spelling. */
    private static JsonNode withKnownDraft(JsonNode document) {
        return document instanceof ObjectNode object && object.has("$schema")
                ? ExactJson.object()
                        .<ObjectNode>setAll(object)
                        .put("$schema", draftOf(document).getDialectId())
                : document;
    }

    /** Do not change it. */
    public JsonNode root() {
        return root;
    }

    public JsonSchemaLinks links() {
        return links;
    }

    @Override
    public SchemaFormat format() {
        return SchemaFormat.JSON;
    }

    @Override
    public String canonicalText() {
        return root.toString();
    }

    @Override
    public String normalizedText() {
        return ExactJson.sorted(root).toString();
    }

    /** A record is JSON already, so either way it is checked and left as it is. */
    @Override
    public RecordCodec codec(JsonForm form) {
        return this;
    }

    @Override
    public byte[] toJson(ByteBuffer record) {
        byte[] json = new byte[record.remaining()];
        record.get(json);
        return fromJson(json);
    }

    @Override
    public byte[] fromJson(byte[] json) {
        List<Error> faults;
        try {
            var run = new BoundedRun(
                    validator.createExecutionContext().getExecutionConfig(),
                    schemaChars + STEPS_PER_BYTE * (json.length + 100L));
            faults = validator.validate(run, ExactJson.readRecord(json), OutputFormat.DEFAULT);
        } catch (SchemaException | IllegalArgumentException | ArithmeticException unusable) {
            throw new RecordMismatch("The record cannot be checked against its JSON Schema: " + unusable.getMessage());
        } catch (StackOverflowError recursion) {
            throw new RecordMismatch("The record is nested too deeply to be checked against its JSON Schema");
        }
        if (!faults.isEmpty()) {
            throw new RecordMismatch("The record does not fit the JSON Schema: " + describe(faults));
        }
        return json;
    }

    private static String describe(List<Error> faults) {
        return faults.stream()
                .limit(MAX_REPORTED)
                .map(fault ->
                        (fault.getInstanceLocation().getNameCount() == 0 ? "" : fault.getInstanceLocation() + ": ")
                                + fault.getMessage())
                .collect(joining("; "));
    }

    /** Counts the keywords that are checked, since forty lines of {@code $ref} can double their number forty times. */
    private static final class BoundedRun extends ExecutionContext {
        private long stepsLeft;

        BoundedRun(ExecutionConfig config, long steps) {
            super(config);
            stepsLeft = steps;
        }

        @Override
        public void evaluationPathAddLast(String keyword) {
            if (--stepsLeft < 0) {
                throw new SchemaException("it takes too many steps");
            }
            super.evaluationPathAddLast(keyword);
        }
    }
}
