package dev.weir.bloblang.builtin;

import dev.weir.bloblang.call.Param;
import dev.weir.bloblang.call.Section;
import dev.weir.bloblang.call.Transform;
import dev.weir.bloblang.value.Arithmetic;
import dev.weir.bloblang.value.Comparison;
import dev.weir.bloblang.value.Failure;
import dev.weir.bloblang.value.Slices;
import dev.weir.bloblang.value.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

final class ArrayMethods {
    private ArrayMethods() {}

    static Section section() {
        Section s = new Section("Arrays");
        s.add("index", "An element, or a byte; a negative index counts from the end.", Param.integer("index"))
                .method((value, args) -> Slices.element(value, args.integer(0)));
        s.add(
                        "join",
                        "The strings of an array as one.",
                        Param.string("delimiter").or(""))
                .method((value, args) ->
                        Values.array(value).stream().map(Values::string).collect(Collectors.joining(args.string(0))));
        s.add("flatten", "With each inner array replaced by its elements.")
                .method((value, args) -> flatten(Values.array(value)));
        s.add("sum", "The total of the numbers.")
                .method((value, args) -> value instanceof Number ? value : sum(Values.array(value)));
        s.add(
                        "unique",
                        "Without repeated elements, or those for which the query repeats.",
                        Param.query("emit").optional())
                .method((value, args) -> unique(Values.array(value), args.has(0) ? args.query(0) : element -> element));
        s.add(
                        "sort",
                        "In rising order, or by a query that says whether `left` comes before `right`.",
                        Param.query("compare").optional())
                .method((value, args) ->
                        sorted(Values.array(value), args.has(0) ? order(args.query(0)) : Comparison::compare));
        return s;
    }

    private static Object flatten(List<@Nullable Object> array) {
        List<@Nullable Object> flat = new ArrayList<>();
        for (Object element : array) {
            flat.addAll(element instanceof List<?> inner ? inner : Collections.singletonList(element));
        }
        return flat;
    }

    private static Object sum(List<@Nullable Object> array) {
        Object total = 0L;
        for (Object element : array) {
            total = Arithmetic.add(total, Values.number(element));
        }
        return total;
    }

    private static Object unique(List<@Nullable Object> array, Transform identity) {
        Set<Object> numbers = new TreeSet<>(Comparison::compare);
        Set<String> strings = new HashSet<>();
        List<@Nullable Object> kept = new ArrayList<>();
        for (Object element : array) {
            Object key = identity.apply(element);
            if (key instanceof Number ? numbers.add(key) : strings.add(StringMethods.octets(key))) {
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
        List<T> copy = new ArrayList<>(array);
        try {
            copy.sort(order);
        } catch (IllegalArgumentException e) {
            throw new Failure("the comparison contradicts itself");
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
