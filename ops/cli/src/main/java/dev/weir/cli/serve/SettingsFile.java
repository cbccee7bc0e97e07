package dev.weir.cli.serve;

import dev.weir.cli.terminal.CommandFailure;
import dev.weir.settings.SettingAssignment;
import dev.weir.settings.SettingSource;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.CollectionEndEvent;
import org.snakeyaml.engine.v2.events.CollectionStartEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.CoreSchema;

/** A YAML file of {@code name: value} lines. Values are taken as written, so YAML's guesses at types play no part. */
final class SettingsFile {
    private static final int MAX_DEPTH = 100;

    private SettingsFile() {}

    /** Adds what is wrong with single entries to {@code problems}, and throws if the file as a whole is unusable. */
    static List<SettingAssignment> read(Path file, List<String> problems) {
        Optional<Node> root = parse(file).filter(node -> !node.getTag().equals(Tag.NULL));
        if (root.isEmpty()) {
            return List.of();
        }
        if (!(root.get() instanceof MappingNode mapping)) {
            throw CommandFailure.usage(
                    place(file, root.get().getStartMark()) + ": expected lines of the form 'name: value'");
        }
        Map<String, SettingAssignment> assignments = new LinkedHashMap<>();
        for (NodeTuple entry : mapping.getValue()) {
            String place = place(file, entry.getKeyNode().getStartMark());
            if (entry.getKeyNode() instanceof ScalarNode key && entry.getValueNode() instanceof ScalarNode value) {
                String text = value.getTag().equals(Tag.NULL) ? "" : value.getValue();
                SettingAssignment earlier = assignments.putIfAbsent(
                        key.getValue(), new SettingAssignment(key.getValue(), text, new SettingSource(place)));
                if (earlier != null) {
                    problems.add(place + ": " + key.getValue() + " is already set at "
                            + earlier.source().description());
                }
            } else {
                problems.add(place + ": expected 'name: value'; no setting takes a list or a nested block");
            }
        }
        return List.copyOf(assignments.values());
    }

    private static Optional<Node> parse(Path file) {
        try {
            LoadSettings options =
                    LoadSettings.builder().setSchema(new CoreSchema()).build();
            byte[] text = Files.readAllBytes(file);
            requireShallow(file, new Parse(options).parseInputStream(new ByteArrayInputStream(text)));
            return new Compose(options).composeInputStream(new ByteArrayInputStream(text));
        } catch (IOException e) {
            throw CommandFailure.unreadable(file, e);
        } catch (MarkedYamlEngineException e) {
            String context = e.getContext() == null || e.getContext().isEmpty() ? "" : e.getContext() + ", ";
            throw CommandFailure.usage(
                    place(file, e.getProblemMark()) + ": not valid YAML: " + context + e.getProblem());
        } catch (YamlEngineException e) {
            if (e.getCause() instanceof CharacterCodingException) {
                throw CommandFailure.usage(file + " is not UTF-8 text; save it as UTF-8");
            }
            throw e.getCause() instanceof IOException cause
                    ? CommandFailure.unreadable(file, cause)
                    : CommandFailure.usage(file + ": not valid YAML: " + e.getMessage());
        }
    }

    /** The composer takes stack for each level, and has no limit of its own. */
    private static void requireShallow(Path file, Iterable<Event> events) {
        int depth = 0;
        for (Event event : events) {
            if (event instanceof CollectionEndEvent) {
                depth--;
            } else if (event instanceof CollectionStartEvent && ++depth > MAX_DEPTH) {
                throw CommandFailure.usage(
                        place(file, event.getStartMark()) + ": nested over the limit of " + MAX_DEPTH + " levels");
            }
        }
    }

    private static String place(Path file, Optional<Mark> mark) {
        return file + mark.map(at -> ":" + (at.getLine() + 1)).orElse("");
    }
}
