package dev.weir.http;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An endpoint's path, written as for Benthos's router: {@code {name}} matches one segment, {@code {name:pattern}} what the
 * pattern does, and a final slash whatever follows.
 */
public final class RequestPath {
    /** Of two that match a request, the one that says more about it comes first. */
    static final Comparator<RequestPath> MOST_SPECIFIC_FIRST = Comparator.<RequestPath>comparingInt(
                    path -> -path.literalStart)
            .thenComparing(path -> path.isPrefix)
            .thenComparingInt(path -> path.names.size())
            .thenComparing(path -> path.source);

    private static final Pattern PARAMETER = Pattern.compile("\\{([^{}:]+)(?::((?:[^{}]|\\{[^{}]*})+))?}");

    private final String source;
    private final List<String> names = new ArrayList<>();
    private final Pattern pattern;
    private final int literalStart;
    private final boolean isPrefix;

    /** Throws {@link IllegalArgumentException} with a reason for the user. */
    public RequestPath(String path) {
        this(path, path.endsWith("/"));
    }

    /** Here a final slash matches only itself. */
    public static RequestPath exact(String path) {
        return new RequestPath(path, false);
    }

    private RequestPath(String path, boolean isPrefix) {
        this.isPrefix = isPrefix;
        if (!path.startsWith("/")) {
            throw new IllegalArgumentException("it must start with /");
        }
        StringBuilder regex = new StringBuilder("(?s)");
        int literal = 0;
        for (Matcher parameter = PARAMETER.matcher(path); parameter.find(); literal = parameter.end()) {
            regex.append(Pattern.quote(path.substring(literal, parameter.start())))
                    .append("(?P<p%d>%s)".formatted(names.size(), requireNonNullElse(parameter.group(2), "[^/]+")));
            names.add(parameter.group(1));
        }
        try {
            pattern = Pattern.compile(regex + Pattern.quote(path.substring(literal)) + (isPrefix ? ".*" : ""));
        } catch (PatternSyntaxException e) {
            throw new IllegalArgumentException("a parameter's pattern is malformed: " + e.getDescription(), e);
        }
        source = path;
        literalStart = names.isEmpty() ? path.length() : path.indexOf('{');
    }

    /** Returns the parameters by name, or null if the path does not match. */
    @Nullable
    Map<String, String> match(String path) {
        Matcher matcher = pattern.matcher(path);
        if (!matcher.matches()) {
            return null;
        }
        Map<String, String> parameters = new HashMap<>();
        for (int i = 0; i < names.size(); i++) {
            parameters.put(names.get(i), matcher.group("p" + i));
        }
        return parameters;
    }

    @Override
    public String toString() {
        return source;
    }
}
