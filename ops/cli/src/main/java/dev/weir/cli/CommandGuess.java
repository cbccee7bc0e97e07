package dev.weir.cli;

import dev.weir.settings.Spelling;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Finds what a user meant by a word that a command does not know. No guess is better than a wrong one, which may delete. */
final class CommandGuess {
    /** What other tools call the same thing. */
    private static final Map<String, List<String>> OTHER_WORDS = Map.of(
            "describe", List.of("show", "get", "info", "inspect"),
            "delete", List.of("remove", "del", "drop"),
            "remove", List.of("delete", "decommission"),
            "create", List.of("add", "new"),
            "alter", List.of("edit", "update", "set", "config"),
            "seek", List.of("reset", "reset-offsets", "move"),
            "trim", List.of("trim-prefix", "truncate", "delete-records"),
            "consume", List.of("read", "tail", "cat"),
            "produce", List.of("write", "send"),
            "serve", List.of("start"));

    private CommandGuess() {}

    static Optional<String> of(String word, CommandSpec command) {
        if (word.startsWith("-")) {
            return closest(
                    word.replaceFirst("=.*", ""),
                    command.optionsMap().keySet().stream()
                            .filter(name -> name.startsWith("--"))
                            .toList());
        }
        List<String> names = command.subcommands().values().stream()
                .map(CommandLine::getCommandName)
                .distinct()
                .toList();
        Optional<String> synonym = only(names.stream()
                .filter(name -> OTHER_WORDS.getOrDefault(name, List.of()).contains(word)));
        List<String> below = command.subcommands().values().stream()
                .filter(branch -> branch.getSubcommands().containsKey(word))
                .map(branch -> branch.getCommandName() + " " + word)
                .toList();
        if (synonym.isEmpty() && !below.isEmpty()) {
            // It is spelt right, so a command that only looks like it is not meant.
            return only(below.stream());
        }
        return synonym.or(() -> only(names.stream().filter(name -> word.length() > 1 && name.startsWith(word))))
                .or(() -> closest(word, names));
    }

    private static Optional<String> only(Stream<String> candidates) {
        List<String> all = candidates.toList();
        return all.size() == 1 ? Optional.of(all.get(0)) : Optional.empty();
    }

    /** Two edits turn any short word into any other, so the first letter must be right or swapped with the second. */
    private static Optional<String> closest(String word, List<String> names) {
        String beginning = word.toLowerCase(Locale.ROOT).replaceFirst("(?s)^-*(.{0,2}).*", "$1");
        return Spelling.closest(
                word,
                names.stream()
                        .filter(name -> word.length() > 5 || beginning.contains(name.replaceFirst("^-*(.).*", "$1")))
                        .toList());
    }
}
