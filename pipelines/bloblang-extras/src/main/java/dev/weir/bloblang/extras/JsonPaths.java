package dev.weir.bloblang.extras;

import com.jayway.jsonpath.Configuration;
import com.jayway.jsonpath.JsonPath;
import com.jayway.jsonpath.JsonPathException;
import com.jayway.jsonpath.spi.json.JsonSmartJsonProvider;
import dev.weir.bloblang.call.Transform;
import dev.weir.bloblang.value.EvaluationFailure;
import java.util.Collection;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Pattern;

/** JSONPath on Bloblang's values, which are the plain maps and lists that the library reads. */
final class JsonPaths {
    private static final Pattern QUOTED = Pattern.compile("'[^']*'|\"[^\"]*\"");
    /** The library's own additions, which would change the message or match without a limit on time. */
    private static final Pattern FUNCTION_OR_PATTERN = Pattern.compile("=~|\\w\\(");

    private static final Configuration ON_VALUES = Configuration.builder()
            .jsonProvider(new JsonSmartJsonProvider() {
                /** Sorted, so that what a path finds has the same order each time. */
                @Override
                public Collection<String> getPropertyKeys(Object object) {
                    return new TreeSet<>(super.getPropertyKeys(object));
                }
            })
            .build();

    private JsonPaths() {}

    static Transform compile(String expression) {
        if (FUNCTION_OR_PATTERN
                .matcher(QUOTED.matcher(expression).replaceAll(""))
                .find()) {
            throw new EvaluationFailure("the path can have neither functions nor patterns");
        }
        JsonPath path = attempt(() -> JsonPath.compile(expression));
        return value -> attempt(() -> path.<Object>read(value, ON_VALUES));
    }

    private static <T> T attempt(Supplier<T> step) {
        try {
            return step.get();
        } catch (JsonPathException | IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new EvaluationFailure(String.valueOf(e.getMessage()));
        }
    }
}
