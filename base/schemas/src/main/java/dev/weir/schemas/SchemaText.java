package dev.weir.schemas;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;

/** A schema as a registry holds it. */
public record SchemaText(SchemaFormat format, String text, List<SchemaReference> references) {
    public SchemaText {
        references = List.copyOf(references);
    }

    public SchemaText(SchemaFormat format, String text) {
        this(format, text, List.of());
    }

    /** Reads the fields that requests, replies and the records of {@code _schemas} share. Throws {@link InvalidSchema}. */
    public static SchemaText readFrom(JsonNode json) {
        if (!json.path("schema").isTextual()) {
            throw new InvalidSchema("The field 'schema' must be a string that holds the schema");
        } else if (json.hasNonNull("references") && !json.get("references").isArray()) {
            throw new InvalidSchema("The field 'references' must be a list");
        }
        List<SchemaReference> references = new ArrayList<>();
        for (JsonNode reference : json.path("references")) {
            int version = reference.path("version").asInt();
            if (!reference.path("name").isTextual()
                    || !reference.path("subject").isTextual()
                    || version == 0) {
                throw new InvalidSchema("A reference needs a name, a subject and a version");
            }
            references.add(new SchemaReference(
                    reference.get("name").asText(), reference.get("subject").asText(), version));
        }
        return new SchemaText(
                formatOf(json.path("schemaType").asText("")), json.get("schema").asText(), references);
    }

    private static SchemaFormat formatOf(String name) {
        return switch (name) {
            case "", "AVRO" -> SchemaFormat.AVRO;
            case "PROTOBUF" -> SchemaFormat.PROTOBUF;
            case "JSON" -> SchemaFormat.JSON;
            default -> throw new InvalidSchema("The schemaType must be AVRO, PROTOBUF or JSON, not '" + name + "'");
        };
    }

    /** Avro's type is left out, as by Confluent, since the oldest clients refuse fields that they do not know. */
    public ObjectNode writeTo(ObjectNode json) {
        if (format != SchemaFormat.AVRO) {
            json.put("schemaType", format.name());
        }
        if (!references.isEmpty()) {
            ArrayNode list = json.putArray("references");
            references.forEach(reference -> list.addObject()
                    .put("name", reference.name())
                    .put("subject", reference.subject())
                    .put("version", reference.version()));
        }
        return json.put("schema", text);
    }
}
