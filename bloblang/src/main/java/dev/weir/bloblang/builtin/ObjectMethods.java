package dev.weir.bloblang.builtin;

import dev.weir.bloblang.call.Args;
import dev.weir.bloblang.call.Param;
import dev.weir.bloblang.call.Section;
import dev.weir.bloblang.value.Comparison;
import dev.weir.bloblang.value.Draft;
import dev.weir.bloblang.value.FieldPath;
import dev.weir.bloblang.value.Limits;
import dev.weir.bloblang.value.Marker;
import dev.weir.bloblang.value.Values;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

final class ObjectMethods {
    private ObjectMethods() {}

    static Section section() {
        Section s = new Section("Objects");
        s.add("get", "The value at a dotted path.", Param.string("path"))
                .prepared(args -> FieldPath.parse(args.string(0))::get);
        s.add("exists", "Whether a dotted path is there, even if null.", Param.string("path"))
                .prepared(args -> FieldPath.parse(args.string(0))::existsIn);
        s.add("without", "Without these dotted paths.", Param.variadic("paths")).prepared(args -> {
            List<FieldPath> paths = paths(args);
            return value -> {
                Draft draft = new Draft(Values.object(value));
                paths.forEach(path -> draft.set(path, Marker.DELETED));
                return draft.snapshot();
            };
        });
        s.add("with", "With only these dotted paths.", Param.variadic("paths")).prepared(args -> {
            List<FieldPath> paths = paths(args);
            return value -> only(Values.object(value), paths, 0);
        });
        s.add("set", "With a dotted path set, or removed by `deleted()`.", Param.string("path"), Param.any("value"))
                .method((value, args) -> with(value, FieldPath.parse(args.string(0)), args.get(1)));
        s.add("keys", "The keys, sorted.").method((value, args) -> Comparison.sortedKeys(Values.object(value)));
        s.add("values", "The values, in the order of their keys.").method((value, args) -> {
            Map<String, @Nullable Object> object = Values.object(value);
            return Comparison.sortedKeys(object).stream().map(object::get).toList();
        });
        s.add("key_values", "Each entry as `key` and `value`.").method((value, args) -> {
            Map<String, @Nullable Object> object = Values.object(value);
            return Comparison.sortedKeys(object).stream()
                    .map(key -> ArrayMethods.pair("key", key, "value", object.get(key)))
                    .toList();
        });
        s.add("merge", "Joined deeply with another; values that collide become an array.", Param.any("with"))
                .method((value, args) -> combine(value, args.get(0), ObjectMethods::merge));
        s.add("assign", "Joined deeply with another, whose values win.", Param.any("with"))
                .method((value, args) -> combine(value, args.get(0), ObjectMethods::assign));
        s.add("squash", "The objects of an array merged into one.").method((value, args) -> {
            Object merged = Map.of();
            for (Object element : Values.array(value)) {
                merged = merge(merged, Values.object(element));
            }
            return merged;
        });
        s.add(
                        "collapse",
                        "Every innermost value under its dotted path.",
                        Param.bool("include_empty").or(false))
                .method((value, args) -> {
                    Map<String, @Nullable Object> flat = new HashMap<>();
                    collapse("", value instanceof List ? value : Values.object(value), args.bool(0), flat);
                    return flat;
                });
        s.add(
                        "explode",
                        "A copy for each element or entry at a dotted path, with that in its place.",
                        Param.string("path"))
                .prepared(args -> {
                    FieldPath path = FieldPath.parse(args.string(0));
                    return value -> explode(value, path);
                });
        return s;
    }

    private static @Nullable Object with(@Nullable Object document, FieldPath path, @Nullable Object value) {
        Draft draft = new Draft(document);
        if (value != Marker.NOTHING) {
            draft.set(path, value);
        }
        return draft.snapshot();
    }

    private static Object only(Map<String, @Nullable Object> object, List<FieldPath> paths, int depth) {
        Map<String, @Nullable Object> kept = new HashMap<>();
        paths.stream()
                .collect(Collectors.groupingBy(path -> path.segment(depth)))
                .forEach((key, below) -> {
                    Object child = object.get(key);
                    if (object.containsKey(key) && below.stream().anyMatch(path -> path.length() == depth + 1)) {
                        kept.put(key, child);
                    } else if (child instanceof Map) {
                        kept.put(key, only(Values.object(child), below, depth + 1));
                    }
                });
        return kept;
    }

    private interface Collision {
        @Nullable
        Object resolve(@Nullable Object left, @Nullable Object right);
    }

    private static @Nullable Object combine(@Nullable Object left, @Nullable Object right, Collision collision) {
        if (right instanceof Marker) {
            return left;
        }
        return left instanceof List ? merge(left, right) : collision.resolve(Values.object(left), Values.object(right));
    }

    private static Object merge(@Nullable Object left, @Nullable Object right) {
        return left instanceof Map && right instanceof Map
                ? union(left, right, ObjectMethods::merge)
                : ArrayMethods.flatten(Arrays.asList(left, right));
    }

    private static @Nullable Object assign(@Nullable Object left, @Nullable Object right) {
        return left instanceof Map && right instanceof Map ? union(left, right, ObjectMethods::assign) : right;
    }

    private static Object union(Object left, Object right, Collision collision) {
        Map<String, @Nullable Object> union = new HashMap<>(Values.object(left));
        Values.object(right)
                .forEach((key, value) ->
                        union.put(key, union.containsKey(key) ? collision.resolve(union.get(key), value) : value));
        return union;
    }

    private static void collapse(
            String prefix, @Nullable Object value, boolean withEmpty, Map<String, @Nullable Object> into) {
        if (value instanceof Map<?, ?> object && !object.isEmpty()) {
            object.forEach((key, child) -> collapse(prefix + key + ".", child, withEmpty, into));
        } else if (value instanceof List<?> array && !array.isEmpty()) {
            for (int i = 0; i < array.size(); i++) {
                collapse(prefix + i + ".", array.get(i), withEmpty, into);
            }
        } else if (!prefix.isEmpty() && (withEmpty || !(value instanceof Map || value instanceof List))) {
            into.put(prefix.substring(0, prefix.length() - 1), value);
            Limits.checkElements(into.size());
        }
    }

    private static Object explode(@Nullable Object document, FieldPath path) {
        Object target = path.get(document);
        if (target instanceof List<?> array) {
            return array.stream().map(element -> with(document, path, element)).toList();
        } else if (!(target instanceof Map)) {
            throw Values.expected("array or object", target);
        }
        Map<String, @Nullable Object> copies = new HashMap<>();
        Values.object(target).forEach((key, value) -> copies.put(key, with(document, path, value)));
        return copies;
    }

    private static List<FieldPath> paths(Args args) {
        return args.array(0).stream()
                .map(path -> FieldPath.parse(Values.string(path)))
                .filter(path -> path.length() > 0)
                .toList();
    }
}
