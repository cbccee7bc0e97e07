package dev.weir.bloblang.builtin;

import dev.weir.bloblang.value.Comparison;
import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.MemoryBudget;
import dev.weir.bloblang.value.Values;
import dev.weir.bloblang.value.Weights;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The methods {@code diff} and {@code patch}. As in Benthos, the order of an array's elements is no difference. */
final class Changelogs {
    private record Change(
            String type,
            List<String> path,
            @Nullable Object from,
            @Nullable Object to) {}

    private Changelogs() {}

    static @Nullable List<Map<String, @Nullable Object>> diff(@Nullable Object before, @Nullable Object after) {
        List<Change> changes = new ArrayList<>();
        compare(before, after, new ArrayList<>(), changes);
        changes.sort(Comparator.comparing(change -> String.join(".", change.path())));
        return before == null
                ? null
                : changes.stream().map(Changelogs::toObject).toList();
    }

    static @Nullable Object patch(@Nullable Object value, List<@Nullable Object> changelog) {
        List<Change> changes = changelog.stream()
                .map(Values::object)
                .map(Changelogs::fromObject)
                .collect(Collectors.toCollection(ArrayList::new));
        // Removing an element moves those behind it, so what lies deeper or is updated in place goes first.
        changes.sort(Comparator.<Change>comparingInt(change -> -change.path().size())
                .thenComparing(Change::type, Comparator.reverseOrder()));
        Object patched = editable(value);
        for (Change change : changes) {
            patched = change.path().isEmpty() ? editable(change.to()) : apply(patched, change);
        }
        return patched;
    }

    private static void compare(
            @Nullable Object before, @Nullable Object after, List<String> path, List<Change> changes) {
        if (before instanceof Map && after instanceof Map) {
            compareParts(Values.object(before), Values.object(after), path, changes);
        } else if (before instanceof List && after instanceof List) {
            compareParts(
                    unmatched(Values.array(before), Values.array(after)),
                    unmatched(Values.array(after), Values.array(before)),
                    path,
                    changes);
        } else if (!Comparison.equal(before, after)) {
            note(changes, "update", path, before, after);
        }
    }

    private static void compareParts(
            Map<String, @Nullable Object> before,
            Map<String, @Nullable Object> after,
            List<String> path,
            List<Change> changes) {
        for (String key : Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .toList()) {
            path.add(key);
            if (before.containsKey(key) && after.containsKey(key)) {
                compare(before.get(key), after.get(key), path, changes);
            } else {
                note(changes, before.containsKey(key) ? "delete" : "create", path, before.get(key), after.get(key));
            }
            path.remove(path.size() - 1);
        }
    }

    private static void note(
            List<Change> changes, String type, List<String> path, @Nullable Object from, @Nullable Object to) {
        MemoryBudget.current().charge(2 * ArrayMethods.PAIR_BYTES + (long) Weights.ELEMENT * path.size());
        changes.add(new Change(type, List.copyOf(path), from, to));
    }

    /** The elements for which the other array has no equal left, by their indexes. */
    private static Map<String, @Nullable Object> unmatched(List<@Nullable Object> own, List<@Nullable Object> other) {
        Map<String, Integer> left = new HashMap<>();
        other.forEach(element -> left.merge(textOf(element), 1, Integer::sum));
        Map<String, @Nullable Object> byIndex = new HashMap<>();
        for (int index = 0; index < own.size(); index++) {
            if (left.merge(textOf(own.get(index)), -1, Integer::sum) < 0) {
                byIndex.put(Integer.toString(index), own.get(index));
            }
        }
        return byIndex;
    }

    private static String textOf(@Nullable Object element) {
        return Values.typeOf(element) + Values.coerceToText(element);
    }

    private static Map<String, @Nullable Object> toObject(Change change) {
        Map<String, @Nullable Object> object = new HashMap<>(Map.of("Type", change.type(), "Path", change.path()));
        object.put("From", change.from());
        object.put("To", change.to());
        return object;
    }

    private static Change fromObject(Map<String, @Nullable Object> object) {
        String type = Values.string(object.get("Type"));
        if (!type.matches("create|update|delete")) {
            throw new EvaluationFailure("a change must have the Type create, update or delete");
        }
        return new Change(
                type,
                Values.array(object.get("Path")).stream()
                        .map(Values::coerceToText)
                        .toList(),
                object.get("From"),
                object.get("To"));
    }

    private static @Nullable Object apply(@Nullable Object root, Change change) {
        Object parent = root;
        for (String step : change.path().subList(0, change.path().size() - 1)) {
            parent = parent instanceof List<?> array
                    ? array.get(indexIn(array, step))
                    : Values.object(parent).computeIfAbsent(step, missing -> new HashMap<>());
        }
        String last = change.path().get(change.path().size() - 1);
        if (parent instanceof List) {
            List<@Nullable Object> array = Values.array(parent);
            switch (change.type()) {
                case "create" -> array.add(editable(change.to()));
                case "update" -> array.set(indexIn(array, last), editable(change.to()));
                default ->
                    IntStream.range(0, array.size())
                            .filter(index -> Comparison.equal(array.get(index), change.from()))
                            .findFirst()
                            .ifPresent(array::remove);
            }
        } else if (change.type().equals("delete")) {
            Values.object(parent).remove(last);
        } else {
            Values.object(parent).put(last, editable(change.to()));
        }
        return root;
    }

    private static int indexIn(List<?> array, String step) {
        if (!step.matches("\\d{1,9}") || Integer.parseInt(step) >= array.size()) {
            throw new EvaluationFailure("the array has no element " + step);
        }
        return Integer.parseInt(step);
    }

    private static @Nullable Object editable(@Nullable Object value) {
        if (value instanceof Map) {
            Map<String, @Nullable Object> copy = new HashMap<>();
            Values.object(value).forEach((key, child) -> copy.put(key, editable(child)));
            return MemoryBudget.current().charged(copy);
        } else if (value instanceof List<?> array) {
            List<@Nullable Object> copy = new ArrayList<>();
            array.forEach(element -> copy.add(editable(element)));
            return MemoryBudget.current().charged(copy);
        }
        return value;
    }
}
