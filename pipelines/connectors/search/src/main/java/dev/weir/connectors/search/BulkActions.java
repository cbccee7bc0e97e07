package dev.weir.connectors.search;

import dev.weir.bloblang.Interpolation;
import dev.weir.bloblang.Json;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Writes a message as the one or two lines that stand for it in a bulk request. */
record BulkActions(Config config, Updates updates) {
    /** What the message of an update holds. */
    enum Updates {
        /** The fields to set. */
        FIELDS,
        /** The body of an update request. An upsert then replaces the document. */
        REQUEST
    }

    private static final Set<String> ACTIONS = Set.of("index", "create", "update", "upsert", "delete");

    static void requireKnown(String action) {
        if (!ACTIONS.contains(action)) {
            throw new IllegalArgumentException(
                    "the action '" + action + "' is not one of index, create, update, upsert and delete");
        }
    }

    /** The index and the id. Throws {@link IllegalArgumentException} if they cannot be computed. */
    Map<String, Object> documentOf(List<Message> batch, int index) {
        Map<String, Object> document = new HashMap<>();
        put(document, "_index", SearchFields.INDEX, batch, index);
        put(document, "_id", SearchFields.ID, batch, index);
        return document;
    }

    /** Without their line breaks. Throws {@link IllegalArgumentException} if the message cannot be written. */
    List<byte[]> linesOf(Map<String, Object> document, List<Message> batch, int index) {
        String action = config.get(SearchFields.ACTION).text(batch, index);
        requireKnown(action);
        String verb = !action.equals("upsert") ? action : updates == Updates.FIELDS ? "update" : "index";
        boolean storesWhole = verb.equals("index") || verb.equals("create");

        Map<String, Object> target = new HashMap<>(document);
        put(target, "_type", SearchFields.TYPE, batch, index);
        put(target, "routing", SearchFields.ROUTING, batch, index);
        if (storesWhole) {
            put(target, "pipeline", SearchFields.PIPELINE, batch, index);
        } else if (verb.equals("update")) {
            target.put("retry_on_conflict", (long) config.get(SearchFields.RETRY_ON_CONFLICT));
        }
        byte[] head = Json.write(Map.of(verb, target));

        Message message = batch.get(index);
        if (verb.equals("delete")) {
            return List.of(head);
        } else if (storesWhole && isOneLineObject(message.bytes())) {
            return List.of(head, message.bytes());
        }
        if (!(message.structured() instanceof Map<?, ?> fields)) {
            throw new IllegalArgumentException("a document must be a JSON object");
        }
        boolean wraps = !storesWhole && updates == Updates.FIELDS;
        return List.of(
                head, Json.write(wraps ? Map.of("doc", fields, "doc_as_upsert", action.equals("upsert")) : fields));
    }

    private void put(
            Map<String, Object> target, String name, Field<Interpolation> field, List<Message> batch, int index) {
        String text = config.get(field).text(batch, index);
        // JSON would get the same character for each other byte, so that different ids became one.
        if (text.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE)) {
            throw new IllegalArgumentException(
                    "the " + field.name() + " is not UTF-8; add .encode(\"hex\") to its binary part");
        } else if (!text.isEmpty()) {
            target.put(name, text);
        }
    }

    /** The server checks the rest. A line break would let the message add actions of its own. */
    private static boolean isOneLineObject(byte[] bytes) {
        for (byte next : bytes) {
            if (next == '\n') {
                return false;
            }
        }
        return bytes.length > 0 && bytes[0] == '{';
    }
}
