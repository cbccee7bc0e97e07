package dev.weir.bloblang.format;

import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.MappingLimits;
import dev.weir.bloblang.value.MemoryBudget;
import dev.weir.bloblang.value.Quoting;
import dev.weir.bloblang.value.Utf8;
import dev.weir.bloblang.value.Values;
import dev.weir.bloblang.value.Weights;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Builds a value straight from the parser's events, so that each part is charged as it is made. */
public final class YamlReader {
    private final MemoryBudget budget = MemoryBudget.current();
    private final Map<String, @Nullable Object> anchors = new HashMap<>();
    private final Iterator<Event> events;

    private YamlReader(Iterator<Event> events) {
        this.events = events;
    }

    public static @Nullable Object read(String text) {
        // With a smaller buffer than the text, the parser takes quadratic time over a long scalar.
        MemoryBudget.current().require(6.0 * text.length());
        LoadSettings settings = LoadSettings.builder()
                .setBufferSize(text.length() + 1)
                .setCodePointLimit(Integer.MAX_VALUE)
                .build();
        try {
            return new YamlReader(new Parse(settings).parseString(text).iterator()).onlyDocument();
        } catch (YamlEngineException | IllegalArgumentException e) {
            throw new EvaluationFailure(
                    "invalid YAML: " + String.valueOf(e.getMessage()).strip().replaceAll("\\s+", " "));
        }
    }

    private @Nullable Object onlyDocument() {
        Object document = null;
        boolean first = true;
        while (events.hasNext()) {
            if (events.next().getEventId() == Event.ID.DocumentStart) {
                Object value = node(events.next(), 0);
                if (!first && value != null) {
                    throw new EvaluationFailure("invalid YAML: there is more than one document");
                }
                document = first ? value : document;
                first = false;
            }
        }
        return document;
    }

    private @Nullable Object node(Event event, int depth) {
        if (depth == MappingLimits.MAX_DEPTH) {
            throw new EvaluationFailure("the YAML is nested more than " + MappingLimits.MAX_DEPTH + " deep");
        } else if (event instanceof AliasEvent alias) {
            String name = alias.getAlias().getValue();
            if (!anchors.containsKey(name)) {
                throw new EvaluationFailure("invalid YAML: no finished value has the anchor '" + name + "'");
            }
            // It is shared here, but is copied out when it is written.
            budget.charge(Weights.deep(anchors.get(name), MemoryBudget.LIMIT));
            return anchors.get(name);
        }
        Object value = event instanceof ScalarEvent scalar
                ? scalar(scalar)
                : event.getEventId() == Event.ID.SequenceStart ? array(depth) : object(depth);
        budget.charge(event instanceof ScalarEvent ? Weights.shallow(value) : 0);
        ((NodeEvent) event).getAnchor().ifPresent(anchor -> {
            budget.charge(Weights.FIELD + Weights.shallow(anchor.getValue()));
            anchors.put(anchor.getValue(), value);
        });
        return value;
    }

    private static @Nullable Object scalar(ScalarEvent scalar) {
        String text = scalar.getValue();
        return switch (scalar.getTag().orElse("").replace("tag:yaml.org,2002:", "!!")) {
            case "" -> scalar.isPlain() ? YamlScalars.resolve(text) : text;
            case "!!int", "!!float", "!!bool", "!!null", "!!timestamp" -> YamlScalars.resolve(text);
            case "!!binary" -> Utf8.decode(Base64.getMimeDecoder().decode(text));
            default -> text;
        };
    }

    private Object array(int depth) {
        List<@Nullable Object> array = budget.charged(new ArrayList<>());
        for (Event event = events.next(); event.getEventId() != Event.ID.SequenceEnd; event = events.next()) {
            budget.charge(Weights.ELEMENT);
            array.add(node(event, depth + 1));
        }
        return array;
    }

    private Object object(int depth) {
        Map<String, @Nullable Object> object = budget.charged(new HashMap<>());
        List<@Nullable Object> merged = new ArrayList<>();
        for (Event event = events.next(); event.getEventId() != Event.ID.MappingEnd; event = events.next()) {
            String key = Values.toText(node(event, depth + 1));
            Object value = node(events.next(), depth + 1);
            budget.charge(Weights.FIELD);
            if (key.equals("<<") && event instanceof ScalarEvent scalar && scalar.isPlain()) {
                merged.addAll(value instanceof List<?> several ? several : Collections.singletonList(value));
            } else if (object.containsKey(key)) {
                throw new EvaluationFailure("invalid YAML: the key " + Quoting.excerpt(key) + " is given twice");
            } else {
                object.put(key, value);
            }
        }
        for (Object defaults : merged) {
            Values.object(defaults).forEach((key, value) -> {
                if (!object.containsKey(key)) {
                    object.put(key, value);
                }
            });
        }
        return object;
    }
}
