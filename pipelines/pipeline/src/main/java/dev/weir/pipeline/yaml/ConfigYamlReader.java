package dev.weir.pipeline.yaml;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/** Builds the tree from parser events, which keeps the places of duplicate keys and bounds what aliases expand to. */
public final class ConfigYamlReader {
    private static final int DEEPEST = 100;
    private static final long MOST_NODES = 1_000_000;
    private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

    private record Anchored(YamlNode node, long nodeCount) {}

    private final String file;
    private final List<String> lines;
    private final LintProblems lint;
    private final Iterator<Event> events;
    private final Map<String, Anchored> anchors = new HashMap<>();
    private long nodeCount;

    private ConfigYamlReader(String file, List<String> lines, LintProblems lint) {
        this.file = file;
        this.lines = lines;
        this.lint = lint;
        this.events = new Parse(LoadSettings.builder().build())
                .parseString(String.join("\n", lines))
                .iterator();
    }

    /** Empty if the text is not YAML. */
    public static Optional<YamlNode> read(String file, String text, EnvironmentVariables variables, LintProblems lint) {
        return new ConfigYamlReader(file, variables.substitute(file, TextFile.clean(text)), lint).document();
    }

    /** As {@link #read}, with no variables replaced. Those in a template are for the configs that it writes. */
    public static Optional<YamlNode> readVerbatim(String file, String text, LintProblems lint) {
        return new ConfigYamlReader(file, List.of(TextFile.clean(text).split("\n", -1)), lint).document();
    }

    /** A value from a flag or a declaration: a list or block if it starts like one, and otherwise the text itself. */
    public static Optional<YamlNode> value(String origin, String text, LintProblems lint) {
        return text.startsWith("[") || text.startsWith("{")
                ? new ConfigYamlReader(origin, text.lines().toList(), lint).document()
                : Optional.of(new YamlNode.Scalar(ConfigLocation.of(origin), text));
    }

    private Optional<YamlNode> document() {
        try {
            YamlNode root = new YamlNode.Null(new ConfigLocation(file, 1, 1));
            while (events.hasNext()) {
                if (events.next().getEventId() == Event.ID.DocumentStart) {
                    YamlNode document = node(events.next(), 0);
                    if (root instanceof YamlNode.Null) {
                        root = document;
                    } else if (!(document instanceof YamlNode.Null)) {
                        lint.error(document.place(), "a second YAML document; a file holds one config");
                    }
                }
            }
            return Optional.of(root);
        } catch (MarkedYamlEngineException e) {
            String context = e.getContext() == null || e.getContext().isEmpty() ? "" : e.getContext() + ", ";
            lint.error(place(e.getProblemMark()), "not valid YAML: " + context + e.getProblem());
        } catch (YamlEngineException e) {
            lint.error(ConfigLocation.of(file), "not valid YAML: " + e.getMessage());
        }
        return Optional.empty();
    }

    private YamlNode node(Event event, int depth) {
        long countBefore = nodeCount++;
        if (depth > DEEPEST || nodeCount > MOST_NODES) {
            throw new YamlEngineException("it is nested too deeply, or its aliases expand too far");
        }
        ConfigLocation place = place(event.getStartMark());
        if (event instanceof AliasEvent alias) {
            return aliased(alias.getAlias().getValue(), place);
        }
        YamlNode node = switch (event.getEventId()) {
            case SequenceStart -> sequence(place, depth);
            case MappingStart -> block(place, depth);
            default -> scalar((ScalarEvent) event, place);
        };
        ((NodeEvent) event)
                .getAnchor()
                .ifPresent(anchor -> anchors.put(anchor.getValue(), new Anchored(node, nodeCount - countBefore)));
        return node;
    }

    private YamlNode aliased(String name, ConfigLocation place) {
        Anchored anchored = anchors.get(name);
        if (anchored == null) {
            lint.error(place, "this alias has no anchor before it; quote a value that starts with *");
            return new YamlNode.Null(place);
        }
        nodeCount += anchored.nodeCount();
        return anchored.node();
    }

    private YamlNode scalar(ScalarEvent event, ConfigLocation place) {
        String text = event.getValue();
        if (event.isPlain() && NULLS.contains(text)) {
            return new YamlNode.Null(place);
        }
        boolean isBlock = event.getScalarStyle() == ScalarStyle.LITERAL || event.getScalarStyle() == ScalarStyle.FOLDED;
        if (isBlock && text.endsWith("\n") && endsInLastLine(event)) {
            // The parser adds a line break that the file lacks. Benthos's does not.
            text = text.substring(0, text.length() - 1);
        }
        if (event.getScalarStyle() == ScalarStyle.LITERAL) {
            int firstFilled = (int) text.lines().takeWhile(String::isBlank).count();
            String line = lines.get(Math.min(place.line() + firstFilled, lines.size() - 1));
            int indent = line.length() - line.stripLeading().length();
            return new YamlNode.Scalar(place, text, new ConfigLocation(file, place.line() + 1, indent + 1), true);
        }
        int at = lines.get(Math.min(place.line(), lines.size()) - 1).indexOf(text, place.column() - 1);
        return new YamlNode.Scalar(
                place, text, at < 0 ? null : new ConfigLocation(file, place.line(), at + 1), !event.isPlain());
    }

    private boolean endsInLastLine(Event event) {
        String last = lines.get(lines.size() - 1);
        ConfigLocation end = place(event.getEndMark());
        return !last.isBlank() && end.line() >= lines.size() && end.column() > last.codePointCount(0, last.length());
    }

    private YamlNode sequence(ConfigLocation place, int depth) {
        List<YamlNode> items = new ArrayList<>();
        for (Event event = events.next(); event.getEventId() != Event.ID.SequenceEnd; event = events.next()) {
            items.add(node(event, depth + 1));
        }
        return new YamlNode.Sequence(place, items);
    }

    private YamlNode block(ConfigLocation place, int depth) {
        Map<String, YamlNode.Entry> entries = new LinkedHashMap<>();
        List<YamlNode> merged = new ArrayList<>();
        for (Event event = events.next(); event.getEventId() != Event.ID.MappingEnd; event = events.next()) {
            YamlNode key = node(event, depth + 1);
            YamlNode value = node(events.next(), depth + 1);
            if (!(key instanceof YamlNode.Scalar name)) {
                lint.error(key.place(), "expected a name before the colon");
            } else if (name.text().equals("<<")) {
                merged.addAll(value instanceof YamlNode.Sequence several ? several.items() : List.of(value));
            } else {
                YamlNode.Entry earlier = entries.putIfAbsent(name.text(), new YamlNode.Entry(key.place(), value));
                if (earlier != null) {
                    lint.error(
                            key.place(),
                            name.text() + " is already set on line "
                                    + earlier.keyPlace().line());
                }
            }
        }
        for (YamlNode source : merged) {
            if (source instanceof YamlNode.Block block) {
                block.entries().forEach(entries::putIfAbsent);
            } else {
                lint.error(source.place(), "only a block can be merged with <<");
            }
        }
        return new YamlNode.Block(place, entries);
    }

    private ConfigLocation place(Optional<Mark> mark) {
        return mark.map(at -> new ConfigLocation(file, at.getLine() + 1, at.getColumn() + 1))
                .orElse(ConfigLocation.of(file));
    }
}
