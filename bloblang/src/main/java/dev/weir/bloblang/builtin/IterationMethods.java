package dev.weir.bloblang.builtin;

import dev.weir.bloblang.call.Param;
import dev.weir.bloblang.call.Section;
import dev.weir.bloblang.call.Transform;
import dev.weir.bloblang.value.Marker;
import dev.weir.bloblang.value.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

final class IterationMethods {
    private IterationMethods() {}

    static Section section() {
        Section s = new Section("Iteration");
        s.add(
                        "map_each",
                        "Maps each element, or each `key` and `value` to a new value. `deleted()` removes it.",
                        Param.query("query"))
                .method((value, args) -> mapEach(value, args.query(0)));
        s.add(
                        "filter",
                        "Keeps the elements, or each `key` and `value`, for which the query is true.",
                        Param.query("test"))
                .method((value, args) -> {
                    Transform test = args.query(0);
                    return mapEach(
                            value,
                            item -> test.apply(item) instanceof Boolean keep && keep ? Marker.NOTHING : Marker.DELETED);
                });
        return s;
    }

    private static Object mapEach(@Nullable Object value, Transform query) {
        if (value instanceof Map) {
            return mapEntries(Values.object(value), query);
        }
        List<@Nullable Object> array = Values.array(value);
        List<@Nullable Object> mapped = new ArrayList<>(array.size());
        for (Object element : array) {
            Object result = query.apply(element);
            if (result != Marker.DELETED) {
                mapped.add(result == Marker.NOTHING ? element : result);
            }
        }
        return mapped;
    }

    private static Object mapEntries(Map<String, @Nullable Object> object, Transform query) {
        Map<String, @Nullable Object> mapped = new HashMap<>();
        object.forEach((key, value) -> {
            Object result = query.apply(ArrayMethods.pair("key", key, "value", value));
            if (result != Marker.DELETED) {
                mapped.put(key, result == Marker.NOTHING ? value : result);
            }
        });
        return mapped;
    }
}
