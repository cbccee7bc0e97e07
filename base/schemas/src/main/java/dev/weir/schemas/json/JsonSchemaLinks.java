package dev.weir.schemas.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import dev.weir.schemas.ExactJson;
import dev.weir.schemas.InvalidSchema;
import dev.weir.schemas.SchemaLimits;
import java.net.URI;
import java.net.URLDecoder;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where each {@code $ref} of a schema leads. Making it refuses one that leads nowhere, or round in a circle. */
public final class JsonSchemaLinks {
    /** The address of a schema that has no {@code $id}. The name is reserved, and belongs to no host. */
    static final String BASE = "https://schemas.invalid/root";

    private static final Set<String> IN_PLACE = Set.of("allOf", "anyOf", "oneOf", "not", "if", "then", "else");
    private static final Set<String> FOR_PARTS = Set.of(
            "items",
            "prefixItems",
            "additionalItems",
            "unevaluatedItems",
            "contains",
            "additionalProperties",
            "unevaluatedProperties",
            "propertyNames");
    private static final Set<String> BY_NAME =
            Set.of("properties", "patternProperties", "definitions", "$defs", "dependencies", "dependentSchemas");

    private record Link(JsonNode from, URI base, String ref) {}

    private final Map<String, JsonNode> references = new LinkedHashMap<>();

    /** By address, which for an anchor has a fragment. */
    private final Map<String, JsonNode> resources = new HashMap<>();

    private final Queue<Link> unresolved = new ArrayDeque<>();
    private final IdentityHashMap<JsonNode, JsonNode> targets = new IdentityHashMap<>();
    private final Set<JsonNode> visited = Collections.newSetFromMap(new IdentityHashMap<>());

    JsonSchemaLinks(JsonNode root, Map<String, String> texts) {
        texts.forEach((name, text) -> references.put(name, ExactJson.readSchema(text)));
        resources.put(BASE, root);
        visit(root, URI.create(BASE), 0);
        while (!unresolved.isEmpty()) {
            Link link = unresolved.remove();
            targets.put(link.from(), follow(link));
        }
        IdentityHashMap<JsonNode, Boolean> finished = new IdentityHashMap<>();
        targets.keySet().forEach(from -> refuseCycle(from, finished, 0));
    }

    /** Null unless the schema has a {@code $ref}. It must be one of the nodes that were parsed, and not a copy. */
    public @Nullable JsonNode targetOf(JsonNode schema) {
        return targets.get(schema);
    }

    @Nullable
    JsonNode resourceAt(String address) {
        return resources.get(address);
    }

    private void visit(JsonNode schema, URI outerBase, int depth) {
        if (!schema.isObject() || !visited.add(schema)) {
            return;
        }
        SchemaLimits.checkDepth(depth);
        String id = idOf(schema);
        URI base = resolve(outerBase, id);
        if (!id.isEmpty()) {
            resources.putIfAbsent(base + (fragmentOf(id).isEmpty() ? "" : "#" + fragmentOf(id)), schema);
        }
        for (Map.Entry<String, JsonNode> entry : schema.properties()) {
            String keyword = entry.getKey();
            JsonNode value = entry.getValue();
            if (keyword.equals("$ref") && value.isTextual()) {
                unresolved.add(new Link(schema, base, value.textValue()));
            } else if (keyword.equals("$anchor") || keyword.equals("$dynamicAnchor")) {
                resources.putIfAbsent(base + "#" + value.asText(), schema);
            } else if (BY_NAME.contains(keyword)) {
                value.forEach(part -> visit(part, base, depth + 1));
            } else if (IN_PLACE.contains(keyword) || FOR_PARTS.contains(keyword)) {
                oneOrMany(value).forEach(part -> visit(part, base, depth + 1));
            }
        }
    }

    private static Iterable<JsonNode> oneOrMany(JsonNode value) {
        return value.isArray() ? value : List.of(value);
    }

    /** Draft 4 has no dollar sign. */
    private static String idOf(JsonNode schema) {
        return schema.path(schema.path("$schema").asText().contains("draft-04") ? "id" : "$id")
                .asText();
    }

    private JsonNode follow(Link link) {
        URI address = resolve(link.base(), link.ref());
        if ("json-schema.org".equals(address.getHost())) {
            return BooleanNode.TRUE;
        }
        JsonNode document =
                resources.containsKey(address.toString()) ? resources.get(address.toString()) : load(link, address);
        String fragment = fragmentOf(link.ref());
        JsonNode target = fragment.isEmpty() || fragment.startsWith("/")
                ? document.at(fragment)
                : resources.get(resolve(address, idOf(document)) + "#" + fragment);
        if (target == null || !(target.isObject() || target.isBoolean())) {
            throw new InvalidSchema("The $ref '" + link.ref() + "' leads to no schema");
        }
        visit(target, address, 0);
        return target;
    }

    private JsonNode load(Link link, URI address) {
        JsonNode named = references.get(link.ref().split("#", 2)[0]);
        JsonNode document = named != null
                ? named
                : references.entrySet().stream()
                        .filter(reference ->
                                resolve(link.base(), reference.getKey()).equals(address)
                                        || idOf(reference.getValue()).equals(address.toString()))
                        .map(Map.Entry::getValue)
                        .findFirst()
                        .orElseThrow(() -> new InvalidSchema("The $ref '" + link.ref()
                                + "' is not among the schema's references, and nothing is fetched"));
        resources.put(address.toString(), document);
        visit(document, address, 0);
        return document;
    }

    /** Without the fragment. */
    private static URI resolve(URI base, String address) {
        String path = address.split("#", 2)[0];
        try {
            return path.isEmpty() ? base : base.resolve(path.replace(" ", "%20"));
        } catch (IllegalArgumentException malformed) {
            throw new InvalidSchema("'" + address + "' is not a valid address for an $id or a $ref");
        }
    }

    private static String fragmentOf(String address) {
        try {
            return address.contains("#")
                    ? URLDecoder.decode(
                            address.substring(address.indexOf('#') + 1).replace("+", "%2B"), UTF_8)
                    : "";
        } catch (IllegalArgumentException malformed) {
            throw new InvalidSchema("'" + address + "' has a malformed % escape");
        }
    }

    /** A schema may recur for a part of a value. One that recurs for the same value would be checked for ever. */
    private void refuseCycle(JsonNode schema, IdentityHashMap<JsonNode, Boolean> finished, int depth) {
        Boolean state = schema.isObject() ? finished.putIfAbsent(schema, false) : Boolean.TRUE;
        if (state != null && !state) {
            throw new InvalidSchema("A $ref leads back to itself without passing through a property or an item");
        } else if (state == null) {
            SchemaLimits.checkDepth(depth);
            if (targets.containsKey(schema)) {
                refuseCycle(targets.get(schema), finished, depth + 1);
            }
            IN_PLACE.forEach(
                    keyword -> oneOrMany(schema.path(keyword)).forEach(part -> refuseCycle(part, finished, depth + 1)));
            Stream.of("dependencies", "dependentSchemas")
                    .forEach(keyword -> schema.path(keyword).forEach(part -> refuseCycle(part, finished, depth + 1)));
            finished.put(schema, true);
        }
    }
}
