package dev.weir.bloblang.builtin;

import dev.weir.bloblang.call.BuiltinSection;
import dev.weir.bloblang.call.CallArguments;
import dev.weir.bloblang.call.Param;
import dev.weir.bloblang.call.Transform;
import dev.weir.bloblang.value.Comparison;
import dev.weir.bloblang.value.MemoryBudget;
import dev.weir.bloblang.value.SpecialValue;
import dev.weir.bloblang.value.Values;
import dev.weir.bloblang.value.Weights;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

final class IterationMethods {
    private IterationMethods() {}

    static BuiltinSection section() {
        BuiltinSection s = new BuiltinSection("Iteration");
        s.add(
                        "map_each",
                        "Maps each element, or each `key` and `value` to a new value. `deleted()` removes it.",
                        Param.query("query"))
                .example("[1, 2].map_each(n -> n * 10)", "[10,20]")
                .method((value, args) -> mapEach(value, args.query(0)));
        s.add(
                        "filter",
                        "Keeps the elements, or each `key` and `value`, for which the query is true.",
                        Param.query("test"))
                .example("[1, 5, 9].filter(n -> n > 4)", "[5,9]")
                .method((value, args) -> {
                    Transform test = args.query(0);
                    return mapEach(
                            value,
                            item -> test.apply(item) instanceof Boolean keep && keep
                                    ? SpecialValue.NOTHING
                                    : SpecialValue.DELETED);
                });
        Param test = Param.query("test");
        s.add("map_each_key", "Maps each key of an object. `deleted()` removes it.", Param.query("query"))
                .example("{'a': 1}.map_each_key(key -> key.uppercase())", "{'A':1}")
                .method((value, args) -> mapKeys(Values.object(value), args.query(0)));
        s.add("all", "Whether the array has elements, and the query is true for all.", test)
                .example("[1, 5].all(n -> n > 4)", "false")
                .method((value, args) -> !Values.array(value).isEmpty()
                        && Values.array(value).stream().allMatch(args.query(0)::test));
        s.add("any", "Whether the query is true for any element.", test)
                .example("[1, 5].any(n -> n > 4)", "true")
                .method((value, args) -> Values.array(value).stream().anyMatch(args.query(0)::test));
        s.add("find", "The index of the first element that equals this, or -1.", Param.any("value"))
                .example("['a', 'b', 'b'].find('b')", "1")
                .method((value, args) ->
                        indices(value, equalTo(args)).findFirst().orElse(-1L));
        s.add("find_all", "The indices of all that do.", Param.any("value"))
                .example("['a', 'b', 'b'].find_all('b')", "[1,2]")
                .method((value, args) -> indices(value, equalTo(args)).toList());
        s.add("find_by", "The index of the first element for which the query is true, or -1.", Param.query("query"))
                .example("[1, 5, 9].find_by(n -> n > 4)", "1")
                .method((value, args) ->
                        indices(value, args.query(0)).findFirst().orElse(-1L));
        s.add("find_all_by", "The indices of all for which it is.", Param.query("query"))
                .example("[1, 5, 9].find_all_by(n -> n > 4)", "[1,2]")
                .method((value, args) -> indices(value, args.query(0)).toList());
        s.add(
                        "fold",
                        "Runs the query on `tally` and each `value`; its result is the next tally.",
                        Param.any("initial"),
                        Param.query("query"))
                .example("[2, 3, 4].fold(1, it -> it.tally * it.value)", "24")
                .method((value, args) -> {
                    MemoryBudget budget = MemoryBudget.current();
                    long start = budget.used();
                    long weighed = 0;
                    Object tally = args.get(0);
                    for (Object element : Values.array(value)) {
                        Object next = args.query(1).apply(ArrayMethods.pair("tally", tally, "value", element));
                        tally = next instanceof SpecialValue ? tally : next;
                        // Weighing the tally at each step would take quadratic time.
                        if (budget.used() - start > weighed + Math.max(weighed / 4, MemoryBudget.LIMIT / 32)) {
                            budget.keepOnly(start, tally);
                            weighed = budget.used() - start;
                        }
                    }
                    return tally;
                });
        return s;
    }

    private static Transform equalTo(CallArguments args) {
        return element -> Comparison.equal(args.get(0), element);
    }

    private static Stream<Long> indices(@Nullable Object value, Transform test) {
        List<@Nullable Object> array = Values.array(value);
        return IntStream.range(0, array.size())
                .filter(i -> test.test(array.get(i)))
                .mapToObj(i -> MemoryBudget.current().charged((long) i));
    }

    private static Object mapKeys(Map<String, @Nullable Object> object, Transform query) {
        Map<String, @Nullable Object> mapped = new HashMap<>();
        for (String key : Comparison.sortedKeys(object)) {
            Object result = query.apply(key);
            if (result != SpecialValue.DELETED) {
                mapped.put(result == SpecialValue.NOTHING ? key : Values.string(result), object.get(key));
            }
        }
        return mapped;
    }

    private static Object mapEach(@Nullable Object value, Transform query) {
        if (value instanceof Map) {
            return mapEntries(Values.object(value), query);
        }
        List<@Nullable Object> array = Values.array(value);
        MemoryBudget budget = MemoryBudget.current();
        budget.charge((long) Weights.ELEMENT * array.size());
        List<@Nullable Object> mapped = new ArrayList<>(array.size());
        for (Object element : array) {
            Object result = query.apply(element);
            if (result != SpecialValue.DELETED) {
                // Arithmetic does not charge its results.
                mapped.add(
                        result == SpecialValue.NOTHING
                                ? element
                                : result instanceof Number ? budget.charged(result) : result);
            }
        }
        return mapped;
    }

    private static Object mapEntries(Map<String, @Nullable Object> object, Transform query) {
        MemoryBudget.current().charge((long) Weights.FIELD * object.size());
        Map<String, @Nullable Object> mapped = new HashMap<>();
        object.forEach((key, value) -> {
            Object result = query.apply(ArrayMethods.pair("key", key, "value", value));
            if (result != SpecialValue.DELETED) {
                mapped.put(key, result == SpecialValue.NOTHING ? value : result);
            }
        });
        return mapped;
    }
}
