package dev.weir.settings;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;

/** Finds the name that a user probably meant. */
public final class Spelling {
    private static final int LONGEST_TYPO = 200;
    private static final int SHORTEST_FRAGMENT = 4;

    private Spelling() {}

    public static Optional<String> closest(String written, Collection<String> names) {
        if (written.length() > LONGEST_TYPO) {
            return Optional.empty();
        }
        String typo = fold(written);
        Comparator<String> byDistance = Comparator.comparingInt(name -> distance(typo, fold(name)));
        return names.stream().filter(name -> resembles(typo, fold(name))).min(byDistance);
    }

    /** The end of an error message; empty if no name is close. */
    public static String suggestion(String written, Collection<String> names) {
        return closest(written, names)
                .map(name -> "; did you mean '" + name + "'?")
                .orElse("");
    }

    private static boolean resembles(String typo, String name) {
        boolean fragment = typo.length() >= SHORTEST_FRAGMENT && name.contains(typo);
        return fragment || distance(typo, name) <= Math.max(2, typo.length() / 3);
    }

    /** Kafka writes dots where Weir writes underscores, and flags have dashes. */
    private static String fold(String name) {
        return name.toLowerCase(Locale.ROOT).replace('.', '_').replace('-', '_');
    }

    /** Levenshtein distance, computed one row at a time. */
    private static int distance(String from, String to) {
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 1; i <= from.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= to.length(); j++) {
                int replace = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }
}
