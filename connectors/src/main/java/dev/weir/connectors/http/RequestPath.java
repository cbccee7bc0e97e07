package dev.weir.connectors.http;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An endpoint's path: {@code {name}} matches one segment, and a final slash matches whatever follows. */
final class RequestPath {
    private static final Pattern PARAMETER = Pattern.compile("\\{([^}/]+)}");

    private final List<String> names = new ArrayList<>();
    private final Pattern pattern;
    private final String prefix;

    RequestPath(String path) {
        if (!path.startsWith("/")) {
            throw new IllegalArgumentException("it must start with /");
        }
        StringBuilder regex = new StringBuilder();
        int literal = 0;
        for (Matcher parameter = PARAMETER.matcher(path); parameter.find(); literal = parameter.end()) {
            regex.append(Pattern.quote(path.substring(literal, parameter.start())))
                    .append("([^/]+)");
            names.add(parameter.group(1));
        }
        pattern = Pattern.compile(regex + Pattern.quote(path.substring(literal)) + (path.endsWith("/") ? ".*" : ""));
        prefix = names.isEmpty() ? path : path.substring(0, path.indexOf('{'));
    }

    /** What every matching path starts with. */
    String prefix() {
        return prefix;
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
            parameters.put(names.get(i), matcher.group(i + 1));
        }
        return parameters;
    }
}
