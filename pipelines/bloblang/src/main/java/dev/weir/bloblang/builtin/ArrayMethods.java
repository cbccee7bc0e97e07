package dev.weir.bloblang.builtin;

import dev.weir.bloblang.call.BuiltinSection;
import dev.weir.bloblang.call.CallArguments;
import dev.weir.bloblang.call.Param;
import dev.weir.bloblang.call.Transform;
import dev.weir.bloblang.value.Arithmetic;
import dev.weir.bloblang.value.Comparison;
import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.MappingLimits;
import dev.weir.bloblang.value.MemoryBudget;
import dev.weir.bloblang.value.Slices;
import dev.weir.bloblang.value.SlowSteps;
import dev.weir.bloblang.value.Utf8;
import dev.weir.bloblang.value.Values;
import dev.weir.bloblang.value.Weights;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

final class ArrayMethods {
    static final long PAIR_BYTES = Weights.OBJECT + 2 * Weights.FIELD;

    private ArrayMethods() {}

    static BuiltinSection section() {
        BuiltinSection s = new BuiltinSection("Arrays");
        s.add("index", "An element, or a byte; a negative index counts from the end.", Param.integer("index"))
                .example("['a', 'b', 'c'].index(-1)", "'c'")
                .method((value, args) -> Slices.element(value, args.integer(0)));
        s.add(
                        "join",
                        "The strings of an array as one.",
                        Param.string("delimiter").or(""))
                .example("['a', 'b'].join('/')", "'a/b'")
                .method((value, args) -> join(Values.array(value), args.string(0)));
        s.add("flatten", "With each inner array replaced by its elements.")
                .example("[1, [2, [3]]].flatten()", "[1,2,[3]]")
                .method((value, args) -> flatten(Values.array(value)));
        s.add("sum", "The total of the numbers.")
                .example("[1, 2, 0.5].sum()", "3.5")
                .method((value, args) -> value instanceof Number ? value : sum(Values.array(value)));
        s.add(
                        "unique",
                        "Without repeated elements, or those for which the query repeats.",
                        Param.query("emit").optional())
                .example("['a', 'B', 'b'].unique(s -> s.lowercase())", "['a','B']")
                .method((value, args) -> unique(Values.array(value), args.has(0) ? args.query(0) : element -> element));
        s.add(
                        "sort",
                        "In rising order, or by a query that says whether `left` comes before `right`.",
                        Param.query("compare").optional())
                .example("[2, 10, 1].sort()", "[1,2,10]")
                .method((value, args) ->
                        sorted(Values.array(value), args.has(0) ? order(args.query(0)) : Comparison::order));
        s.add("sort_by", "In rising order of what the query gives.", Param.query("query"))
                .example("['ccc', 'a', 'bb'].sort_by(s -> s.length())", "['a','bb','ccc']")
                .method((value, args) -> sortedBy(Values.array(value), args.query(0)));
        s.add("append", "With these elements at its end.", Param.variadic("values"))
                .example("[1].append(2, [3])", "[1,2,[3]]")
                .method((value, args) -> flatten(List.of(Values.array(value), args.array(0))));
        s.add("concat", "With the elements of these arrays at its end.", Param.variadic("arrays"))
                .example("[1].concat([2], [3])", "[1,2,3]")
                .method((value, args) -> flatten(arrays(value, args)));
        s.add(
                        "zip",
                        "The first elements of arrays of one length, then the second, and so on.",
                        Param.variadic("arrays"))
                .example("[1, 2].zip(['a', 'b'])", "[[1,'a'],[2,'b']]")
                .method((value, args) -> zip(arrays(value, args)));
        s.add("enumerated", "Each element as `index` and `value`.")
                .example("['a'].enumerated()", "[{'index':0,'value':'a'}]")
                .method((value, args) -> {
                    List<@Nullable Object> array = Values.array(value);
                    MemoryBudget.current().charge(PAIR_BYTES * array.size());
                    return IntStream.range(0, array.size())
                            .mapToObj(i -> pair("index", (long) i, "value", array.get(i)))
                            .toList();
                });
        s.add(
                        "slice",
                        "Part of an array, or of a string in bytes.",
                        Param.integer("low"),
                        Param.integer("high").optional())
                .example("'quake'.slice(1, -1)", "'uak'")
                .method((value, args) -> slice(value, args.integer(0), args.has(1) ? args.integer(1) : Long.MAX_VALUE));
        s.add(
                        "split",
                        "The parts of a string or an array between delimiters.",
                        Param.any("delimiter"),
                        Param.bool("empty_as_null").or(false))
                .example("'a,,b'.split(',')", "['a','','b']")
                .method((value, args) -> Splitting.at(value, args.get(0), args.bool(1)));
        s.add(
                        "split_by",
                        "The parts between characters, bytes or elements for which the query is true.",
                        Param.query("predicate"))
                .example("'a1b22c'.split_by(c -> c < 'a')", "['a','b','','c']")
                .method((value, args) -> Splitting.where(value, args.query(0)));
        return s;
    }

    private static String join(List<@Nullable Object> array, String delimiter) {
        StringJoiner joined = new StringJoiner(delimiter);
        for (Object element : array) {
            MappingLimits.checkTextLength(joined.add(Values.string(element)).length());
        }
        return Utf8.rejoined(joined.toString());
    }

    private static List<List<@Nullable Object>> arrays(@Nullable Object first, CallArguments more) {
        List<List<@Nullable Object>> arrays = new ArrayList<>(List.of(Values.array(first)));
        more.array(0).forEach(array -> arrays.add(Values.array(array)));
        return arrays;
    }

    private static Object zip(List<List<@Nullable Object>> arrays) {
        int length = arrays.get(0).size();
        if (arrays.stream().anyMatch(array -> array.size() != length)) {
            throw new EvaluationFailure("the arrays differ in length");
        }
        MemoryBudget.current().charge(length * (Weights.ARRAY + (long) Weights.ELEMENT * arrays.size()));
        return IntStream.range(0, length)
                .mapToObj(i -> arrays.stream().map(array -> array.get(i)).toList())
                .toList();
    }

    private static Object slice(@Nullable Object value, long low, long high) {
        int length = Slices.length(value);
        long from = low < 0 ? Math.max(0, length + low) : low;
        long to = high < 0 ? Math.max(0, length + high) : Math.min(length, high);
        if (from > to) {
            throw new EvaluationFailure("the slice starts at " + from + ", after its end at " + to);
        }
        return Slices.slice(value, from, to, 1);
    }

    private static Object sortedBy(List<@Nullable Object> array, Transform query) {
        // The keys, a boxed index for each, and two sorted copies.
        MemoryBudget.current().charge(32L * array.size());
        Object[] keys = array.stream().map(query::apply).toArray();
        List<Integer> indices = IntStream.range(0, keys.length).boxed().toList();
        return sorted(indices, (a, b) -> Comparison.order(keys[a], keys[b])).stream()
                .map(array::get)
                .toList();
    }

    static Object flatten(List<?> array) {
        MappingLimits.checkElements(array.stream()
                .mapToLong(element -> element instanceof List<?> inner ? inner.size() : 1)
                .sum());
        List<@Nullable Object> flat = new ArrayList<>();
        for (Object element : array) {
            flat.addAll(element instanceof List<?> inner ? inner : Collections.singletonList(element));
        }
        return flat;
    }

    private static Object sum(List<@Nullable Object> array) {
        Object total = 0L;
        for (Object element : array) {
            Object number = Arithmetic.operand(Values.number(element));
            Object next = Arithmetic.add(total, number);
            // Benthos sums floats, so a total never wraps around.
            boolean wrapped =
                    total instanceof Long a && number instanceof Long b && ((a ^ (a + b)) & (b ^ (a + b))) < 0;
            total = wrapped ? Arithmetic.add(((Long) total).doubleValue(), number) : next;
        }
        return total;
    }

    private static Object unique(List<@Nullable Object> array, Transform identity) {
        Set<Object> numbers = new TreeSet<>(Comparison::order);
        Set<String> strings = new HashSet<>();
        List<@Nullable Object> kept = new ArrayList<>();
        for (Object element : array) {
            SlowSteps.checkTime();
            Object key = identity.apply(element);
            if (key instanceof Number ? numbers.add(key) : strings.add(StringMethods.octets(key))) {
                MemoryBudget.current().charge(Weights.FIELD + Weights.shallow(key));
                kept.add(element);
            }
        }
        return kept;
    }

    private static Comparator<@Nullable Object> order(Transform before) {
        return (a, b) ->
                before.test(pair("left", a, "right", b)) ? -1 : before.test(pair("left", b, "right", a)) ? 1 : 0;
    }

    private static <T> List<T> sorted(List<T> array, Comparator<T> order) {
        MemoryBudget.current().require((double) Weights.ELEMENT * array.size());
        List<T> copy = new ArrayList<>(array);
        try {
            copy.sort(order);
        } catch (IllegalArgumentException e) {
            throw new EvaluationFailure("the comparison contradicts itself");
        }
        return copy;
    }

    static Map<String, @Nullable Object> pair(
            String firstKey, @Nullable Object first, String secondKey, @Nullable Object second) {
        Map<String, @Nullable Object> pair = new HashMap<>(4);
        pair.put(firstKey, first);
        pair.put(secondKey, second);
        return pair;
    }
}
