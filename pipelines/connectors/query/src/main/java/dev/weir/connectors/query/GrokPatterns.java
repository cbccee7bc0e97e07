package dev.weir.connectors.query;

import static java.util.Objects.requireNonNullElse;

import dev.weir.bloblang.Regex;
import io.krakens.grok.api.GrokCompiler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Named patterns, and their expansion into one regular expression. */
final class GrokPatterns {
    private static final Pattern USE = Pattern.compile("%\\{([\\w.-]+)(?::([\\w.@-]+))?(?::([\\w.-]+))?}");
    private static final Pattern ESCAPE_CLASS_OR_GROUP = Pattern.compile("\\\\.|\\[(?:\\\\.|[^]])*]|\\((?!\\?)");
    private static final int DEEPEST = 50;
    private static final int LONGEST = 100_000;

    /** Those of Benthos's that the library lacks, or in which it would take other text. */
    private static final Map<String, String> MORE = Map.of(
            "EMAILLOCALPART",
            "[A-Za-z][\\w.+=:-]+",
            "EMAILADDRESS",
            "%{EMAILLOCALPART}@%{HOSTNAME}",
            "HTTPDUSER",
            "%{EMAILADDRESS}|%{USER}",
            "IPORHOST",
            "%{IP}|%{HOSTNAME}",
            "HOSTPORT",
            "%{IPORHOST}:%{POSINT}",
            "PROG",
            "[!-Z\\\\^-~]+",
            "UNIXPATH",
            "/\\S*",
            "HTTPDERROR_DATE",
            "%{DAY} %{MONTH} %{MONTHDAY} %{TIME} %{YEAR}");

    /** Apache's error log, with the fields that Benthos gives it. */
    private static final Map<String, String> ERROR_LOGS = Map.of(
            "HTTPD20_ERRORLOG",
            "\\[%{HTTPDERROR_DATE:timestamp}] \\[%{LOGLEVEL:loglevel}] (?:\\[client %{IPORHOST:clientip}] )?%{GREEDYDATA:errormsg}",
            "HTTPD24_ERRORLOG",
            "\\[%{HTTPDERROR_DATE:timestamp}] \\[%{WORD:module}:%{LOGLEVEL:loglevel}] \\[pid %{POSINT:pid}(?::tid %{NUMBER:tid})?]"
                    + "(?: \\(%{POSINT:proxy_errorcode}\\)%{DATA:proxy_errormessage}:)?"
                    + "(?: \\[client %{IPORHOST:client}:%{POSINT:clientport}])? (?:%{DATA:errorcode}: )?%{GREEDYDATA:message}",
            "HTTPD_ERRORLOG",
            "%{HTTPD24_ERRORLOG}|%{HTTPD20_ERRORLOG}");

    /** The type is {@code int}, {@code float} or {@code string}. */
    record Capture(String field, String type) {}

    /** The captures are by the names of their groups. A group that is not among them is its own field. */
    record Expression(Regex regex, Map<String, Capture> captures) {}

    private final Map<String, String> definitions = new HashMap<>();

    /** Logstash's patterns. */
    void addDefaults() {
        GrokCompiler library = GrokCompiler.newInstance();
        library.registerDefaultPatterns();
        library.getPatternDefinitions().forEach((name, pattern) -> definitions.put(name, adapted(pattern)));
        // It is in a syntax of the library's own.
        definitions.remove("COMMONAPACHELOG_DATATYPED");
        definitions.putAll(MORE);
        definitions.putAll(ERROR_LOGS);
        definitions.computeIfPresent("COMMONAPACHELOG", (name, log) -> log.replace("USER:ident", "HTTPDUSER:ident"));
    }

    /** As in Benthos it loses its look-arounds, which linear time rules out. Its groups capture nothing, since each costs the matcher dearly. */
    private static String adapted(String pattern) {
        String plain = pattern.replaceAll("\\(\\?<?![^()]*\\)", "")
                .replace("(?>", "(?:")
                .replace(":UNWANTED}", "}");
        return ESCAPE_CLASS_OR_GROUP
                .matcher(plain)
                .replaceAll(found -> found.group().equals("(") ? "(?:" : "$0");
    }

    Set<String> names() {
        return definitions.keySet();
    }

    void addAll(Map<String, String> more) {
        definitions.putAll(more);
    }

    /** A file, or a directory of them, with a name and a pattern on each line. */
    void addFrom(Path path) throws IOException {
        if (Files.isDirectory(path)) {
            try (Stream<Path> files = Files.list(path)) {
                for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                    addFrom(file);
                }
            }
            return;
        }
        for (String line : Files.readString(path).replace("\uFEFF", "").lines().toList()) {
            String[] parts = line.stripLeading().split("\\s+", 2);
            if (!line.isBlank() && !parts[0].startsWith("#")) {
                if (parts.length < 2) {
                    throw new IOException(path + " has no pattern for " + parts[0]);
                }
                definitions.put(parts[0], parts[1]);
            }
        }
    }

    /** Throws {@link IllegalArgumentException}. */
    Expression compile(String expression, boolean namedOnly) {
        Map<String, Capture> captures = new HashMap<>();
        StringBuilder regex = new StringBuilder();
        expand(expression, namedOnly, 0, regex, captures);
        return new Expression(Regex.compile(regex.toString()), captures);
    }

    private void expand(
            String pattern, boolean namedOnly, int depth, StringBuilder regex, Map<String, Capture> captures) {
        int end = 0;
        for (Matcher use = USE.matcher(pattern); use.find(); end = use.end()) {
            String definition = definitions.get(use.group(1));
            String type = requireNonNullElse(use.group(3), "string");
            if (definition == null) {
                throw new IllegalArgumentException("no pattern is named " + use.group(1));
            } else if (depth == DEEPEST || regex.length() > LONGEST) {
                throw new IllegalArgumentException("the pattern " + use.group(1) + " uses itself, or expands too far");
            } else if (!type.matches("int|float|string")) {
                throw new IllegalArgumentException("the type " + type + " is not int, float or string");
            }
            regex.append(pattern, end, use.start());
            if (use.group(2) == null && namedOnly) {
                regex.append("(?:");
            } else {
                String group = "grok_" + captures.size();
                captures.put(group, new Capture(requireNonNullElse(use.group(2), use.group(1)), type));
                regex.append("(?P<").append(group).append('>');
            }
            expand(definition, namedOnly, depth + 1, regex, captures);
            regex.append(')');
        }
        regex.append(pattern, end, pattern.length());
    }
}
