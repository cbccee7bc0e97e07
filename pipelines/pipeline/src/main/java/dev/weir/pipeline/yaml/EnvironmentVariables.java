package dev.weir.pipeline.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Environment variables, and their substitution into the text of a config before it is parsed. */
public final class EnvironmentVariables {
    private static final Pattern REFERENCE = Pattern.compile("\\$\\{\\{(?<escaped>[\\w.]+(?::[^}]*+)?)}}"
            + "|\\$\\{(?<name>[\\w.]+)(?::(?<fallback>(?:\\$\\{[^}]*+}|(?!\\|base64decode})[^}])*+))?"
            + "(?<decode>\\|base64decode)?}");
    private static final Pattern ASSIGNMENT = Pattern.compile("(?:export\\s+)?([\\w.]+)\\s*=\\s*(.*)");
    private static final Pattern QUOTED = Pattern.compile("([\"'])(.*)\\1\\s*(?:#.*)?");
    private static final int SHORTEST_CONCEALED = 4;

    private final Map<String, String> values;
    private final Map<String, String> namesBySubstitutedValue = new HashMap<>();
    private final LintProblems lint;

    public EnvironmentVariables(Map<String, String> environment, LintProblems lint) {
        this.values = new HashMap<>(environment);
        this.lint = lint;
    }

    /** Adds the {@code NAME=value} lines of a file, over any values that those names had. */
    public void load(Path file) {
        List<String> lines =
                TextFile.clean(TextFile.read(file, lint).orElse("")).lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).strip();
            Matcher assignment = ASSIGNMENT.matcher(line);
            if (assignment.matches()) {
                values.put(assignment.group(1), unquote(assignment.group(2)));
            } else if (!line.isEmpty() && !line.startsWith("#")) {
                lint.error(new ConfigLocation(file.toString(), i + 1, 1), "expected NAME=value");
            }
        }
    }

    public Map<String, String> values() {
        return Map.copyOf(values);
    }

    /** Any variable may hold a secret, so a message that quotes the config shows its name in place of its value. */
    public String conceal(String message) {
        List<String> longestFirst = namesBySubstitutedValue.keySet().stream()
                .filter(value -> value.length() >= SHORTEST_CONCEALED)
                .sorted(Comparator.comparingInt(String::length).reversed())
                .toList();
        String concealed = message;
        for (String value : longestFirst) {
            concealed = concealed.replaceAll(
                    "(?<!\\w)" + Pattern.quote(value) + "(?!\\w)",
                    Matcher.quoteReplacement("${" + namesBySubstitutedValue.get(value) + "}"));
        }
        return concealed;
    }

    /** Every line keeps its number. */
    List<String> substitute(String file, String text) {
        String[] lines = text.split("\n", -1);
        List<String> result = new ArrayList<>();
        for (String line : lines) {
            Matcher reference = REFERENCE.matcher(line);
            StringBuilder replaced = new StringBuilder();
            while (reference.find()) {
                ConfigLocation place = new ConfigLocation(file, result.size() + 1, reference.start() + 1);
                boolean inComment = line.stripLeading().startsWith("#");
                reference.appendReplacement(replaced, Matcher.quoteReplacement(resolve(reference, place, inComment)));
            }
            result.add(reference.appendTail(replaced).toString());
        }
        return result;
    }

    private String resolve(Matcher reference, ConfigLocation place, boolean inComment) {
        if (reference.group("escaped") != null) {
            return "${" + reference.group("escaped") + "}";
        }
        String name = reference.group("name");
        String value = values.get(name);
        boolean isDefault = reference.group("fallback") != null && (value == null || value.isEmpty());
        if (isDefault) {
            value = reference.group("fallback");
        }
        if (value == null) {
            if (!inComment) {
                lint.error(
                        place,
                        "environment variable %s is not set; set it, or write ${%s:default}".formatted(name, name));
            }
            return "";
        }
        if (reference.group("decode") != null) {
            try {
                value = new String(Base64.getDecoder().decode(value.strip()), UTF_8);
            } catch (IllegalArgumentException e) {
                lint.error(place, "environment variable " + name + " is not Base64");
                return "";
            }
        }
        if (!isDefault) {
            namesBySubstitutedValue.put(value, name);
        }
        return value.replace("\r\n", "\n").replace("\n", "\\n");
    }

    private static String unquote(String value) {
        Matcher quoted = QUOTED.matcher(value);
        if (!quoted.matches()) {
            return value.replaceFirst("\\s+#.*", "");
        }
        return quoted.group(1).equals("'")
                ? quoted.group(2)
                : quoted.group(2).replace("\\n", "\n").replace("\\\"", "\"");
    }
}
