package dev.weir.console.api;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.weir.admin.position.LogPlace;
import dev.weir.admin.position.PartitionList;
import dev.weir.http.HttpRefusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A request's parameters, from its query or from the JSON object in its body. Null counts as left out. */
final class RequestParameters {
    private final Map<String, String> texts = new HashMap<>();
    private final Map<String, List<Map.Entry<String, String>>> objects = new HashMap<>();
    private final Set<String> given = new HashSet<>();
    private final List<String> allowed;

    private RequestParameters(List<String> allowed) {
        this.allowed = allowed;
    }

    static RequestParameters ofQuery(Map<String, List<String>> query, List<String> allowed) {
        RequestParameters arguments = new RequestParameters(allowed);
        query.forEach((name, values) -> values.forEach(value -> arguments.texts.put(arguments.admit(name), value)));
        return arguments;
    }

    static RequestParameters ofBody(String body, List<String> allowed) {
        RequestParameters arguments = new RequestParameters(allowed);
        try (JsonParser in = JsonObject.FACTORY.createParser(body)) {
            if (in.nextToken() != JsonToken.START_OBJECT) {
                throw HttpRefusal.badRequest("The body must be a JSON object");
            }
            while (in.nextToken() == JsonToken.FIELD_NAME) {
                String name = arguments.admit(in.currentName());
                if (in.nextToken() == JsonToken.START_OBJECT) {
                    arguments.objects.put(name, pairsIn(in));
                } else if (in.currentToken() == JsonToken.START_ARRAY) {
                    arguments.objects.put(name, pairsInEach(name, in));
                } else if (in.currentToken() != JsonToken.VALUE_NULL) {
                    arguments.texts.put(name, scalarIn(in));
                }
            }
            if (in.nextToken() != null) {
                throw HttpRefusal.badRequest("The body must be one JSON object, with nothing after it");
            }
        } catch (JsonProcessingException e) {
            throw HttpRefusal.badRequest("The body is not JSON: " + e.getOriginalMessage());
        } catch (IOException impossible) {
            throw new UncheckedIOException(impossible);
        }
        return arguments;
    }

    private static List<Map.Entry<String, String>> pairsIn(JsonParser in) throws IOException {
        List<Map.Entry<String, String>> pairs = new ArrayList<>();
        while (in.nextToken() == JsonToken.FIELD_NAME) {
            in.nextToken();
            pairs.add(Map.entry(in.currentName(), scalarIn(in)));
        }
        return pairs;
    }

    /** An array of objects, which is how a name can be given twice. */
    private static List<Map.Entry<String, String>> pairsInEach(String name, JsonParser in) throws IOException {
        List<Map.Entry<String, String>> pairs = new ArrayList<>();
        while (in.nextToken() != JsonToken.END_ARRAY) {
            if (in.currentToken() != JsonToken.START_OBJECT) {
                throw HttpRefusal.badRequest("'" + name + "' must be a string or a number, or hold objects");
            }
            pairs.addAll(pairsIn(in));
        }
        return pairs;
    }

    private static String scalarIn(JsonParser in) throws IOException {
        if (!in.currentToken().isScalarValue() || in.currentToken() == JsonToken.VALUE_NULL) {
            throw HttpRefusal.badRequest("'" + in.currentName() + "' must be a string or a number");
        }
        return in.getText();
    }

    /** A misspelt 'partitions' must not widen a deletion to all of them. */
    private String admit(String name) {
        if (!allowed.contains(name)) {
            throw HttpRefusal.badRequest("Cannot use '" + name + "'; the parameters are " + allowed);
        }
        if (!given.add(name)) {
            throw HttpRefusal.badRequest("'" + name + "' is given twice");
        }
        return name;
    }

    Optional<String> optional(String name) {
        if (objects.containsKey(name)) {
            throw HttpRefusal.badRequest("'" + name + "' must be a string or a number");
        }
        return Optional.ofNullable(texts.get(name));
    }

    String text(String name) {
        return optional(name).orElseThrow(() -> HttpRefusal.badRequest("'" + name + "' is missing"));
    }

    Optional<Integer> number(String name, int least, int most) {
        return optional(name).map(text -> {
            long number = text.matches("\\d{1,10}") ? Long.parseLong(text) : -1;
            if (number < least || number > most) {
                throw HttpRefusal.badRequest("'%s' cannot be '%s'; expected a whole number from %d to %d"
                        .formatted(name, text, least, most));
            }
            return (int) number;
        });
    }

    /** The first of the choices is the default. */
    String choice(String name, List<String> choices) {
        String chosen = optional(name).orElse(choices.get(0));
        if (!choices.contains(chosen)) {
            throw HttpRefusal.badRequest("'" + name + "' cannot be '" + chosen + "'; expected one of " + choices);
        }
        return chosen;
    }

    LogPlace place(String name) {
        return LogPlace.parse("'" + name + "'", text(name), Instant.now());
    }

    LogPlace place(String name, LogPlace otherwise) {
        return optional(name).isPresent() ? place(name) : otherwise;
    }

    PartitionList partitions() {
        return optional("partitions")
                .map(list -> PartitionList.parse("'partitions'", list))
                .orElse(PartitionList.ALL);
    }

    /** In their order. Names may repeat. */
    List<Map.Entry<String, String>> entries(String name) {
        if (texts.containsKey(name)) {
            throw HttpRefusal.badRequest("'" + name + "' must be an object");
        }
        return objects.getOrDefault(name, List.of());
    }

    Map<String, String> pairs(String name) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (Map.Entry<String, String> entry : entries(name)) {
            if (pairs.put(entry.getKey(), entry.getValue()) != null) {
                throw HttpRefusal.badRequest("'" + entry.getKey() + "' is given twice");
            }
        }
        return pairs;
    }
}
