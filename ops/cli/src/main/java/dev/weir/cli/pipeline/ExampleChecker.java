package dev.weir.cli.pipeline;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.bloblang.BloblangException;
import dev.weir.bloblang.Json;
import dev.weir.bloblang.Mapping;
import dev.weir.bloblang.MappingResult;
import dev.weir.bloblang.MessageView;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.Terminal;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Checks a file of Bloblang examples, one JSON object a line. */
final class ExampleChecker {
    private record Row(Map<?, ?> fields) {
        String text(String name) {
            if (fields.get(name) instanceof String text) {
                return text;
            }
            throw new IllegalArgumentException("an example needs the string '" + name + "'");
        }

        boolean hasFlag(String name) {
            return fields.get(name) instanceof Boolean set && set;
        }

        boolean flagged(String flag) {
            return fields.get("flags") instanceof List<?> flags && flags.contains(flag);
        }
    }

    private final Map<String, Mapping> stateful = new HashMap<>();

    private ExampleChecker() {}

    /** Prints the counts and notes each failure. Returns whether every example that is not rare passed. */
    static boolean check(Path file, Terminal terminal) {
        ExampleChecker examples = new ExampleChecker();
        Map<Boolean, List<Boolean>> passesByRarity =
                new TreeMap<>(Map.of(false, new ArrayList<>(), true, new ArrayList<>()));
        List<String> lines = linesOf(file);
        for (int i = 0; i < lines.size(); i++) {
            try {
                if (!lines.get(i).isBlank()) {
                    Row row = new Row(
                            Json.parse(lines.get(i).getBytes(UTF_8)) instanceof Map<?, ?> fields ? fields : Map.of());
                    Optional<String> failure = examples.failureOf(row);
                    failure.ifPresent(
                            why -> terminal.note(row.text("name") + (row.hasFlag("rare") ? " (rare): " : ": ") + why));
                    requireNonNull(passesByRarity.get(row.hasFlag("rare"))).add(failure.isEmpty());
                }
            } catch (IllegalArgumentException e) {
                throw CommandFailure.usage(file + ":" + (i + 1) + ": " + e.getMessage());
            }
        }
        passesByRarity.forEach((rare, passes) -> OutputLines.print(
                terminal,
                "%d of %d %sexamples pass"
                        .formatted(Collections.frequency(passes, true), passes.size(), rare ? "rare " : "")));
        return !requireNonNull(passesByRarity.get(false)).contains(false);
    }

    private static List<String> linesOf(Path file) {
        try {
            return Files.readString(file).lines().toList();
        } catch (CharacterCodingException e) {
            throw CommandFailure.usage(file + " is not UTF-8 text");
        } catch (IOException e) {
            throw CommandFailure.unreadable(file, e);
        }
    }

    private Optional<String> failureOf(Row row) {
        String expected = row.text("output");
        byte[] input = row.text("input").getBytes(UTF_8);
        Mapping mapping;
        try {
            mapping = mappingOf(row);
        } catch (BloblangException e) {
            return Optional.of("does not compile: " + e.getMessage());
        }
        try {
            MappingResult result = mapping.map(List.of(MessageView.of(input)), 0);
            if (result.isDeleted()) {
                return row.flagged("deleted") ? Optional.empty() : Optional.of("the message is deleted");
            }
            String actual = new String(result.hasValue() ? Json.toBytes(result.value()) : input, UTF_8);
            return !row.hasFlag("error")
                            && !row.flagged("deleted")
                            && canonical(actual).equals(canonical(expected))
                    ? Optional.empty()
                    : Optional.of("gives " + actual + ", not " + expected);
        } catch (BloblangException e) {
            return row.hasFlag("error") && expected.endsWith(e.reason())
                    ? Optional.empty()
                    : Optional.of("fails: " + e.getMessage());
        }
    }

    /** Stateful rows whose names agree up to the last dot run on one compiled mapping. */
    private Mapping mappingOf(Row row) {
        String series = row.text("name").replaceFirst("\\.[^.]*$", "");
        return row.flagged("stateful")
                ? stateful.computeIfAbsent(series, unused -> Mapping.compile(row.text("mapping")))
                : Mapping.compile(row.text("mapping"));
    }

    private static String canonical(String text) {
        try {
            return new String(Json.write(Json.parse(text.getBytes(UTF_8))), UTF_8);
        } catch (BloblangException notJson) {
            return text;
        }
    }
}
