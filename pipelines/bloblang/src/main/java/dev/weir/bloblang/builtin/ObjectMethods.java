package dev.weir.bloblang.builtin;

import dev.weir.bloblang.call.BuiltinSection;
import dev.weir.bloblang.call.CallArguments;
import dev.weir.bloblang.call.Param;
import dev.weir.bloblang.value.Comparison;
import dev.weir.bloblang.value.DocumentDraft;
import dev.weir.bloblang.value.FieldPath;
import dev.weir.bloblang.value.MappingLimits;
import dev.weir.bloblang.value.MemoryBudget;
import dev.weir.bloblang.value.SpecialValue;
import dev.weir.bloblang.value.Values;
import dev.weir.bloblang.value.Weights;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

final class ObjectMethods {
    private ObjectMethods() {}

    static BuiltinSection section() {
        BuiltinSection s = new BuiltinSection("Objects");
        s.add("get", "The value at a dotted path.", Param.string("path"))
                .example("{'at': {'km': 9}}.get('at.km')", "9")
                .prepared(args -> FieldPath.parse(args.string(0))::get);
        s.add("exists", "Whether a dotted path is there, even if null.", Param.string("path"))
                .example("{'km': null}.exists('km')", "true")
                .prepared(args -> FieldPath.parse(args.string(0))::existsIn);
        s.add("without", "Without these dotted paths.", Param.variadic("paths"))
                .example("this.without('mag')", "{'id':'ak1'}")
                .prepared(args -> {
                    List<FieldPath> paths = paths(args);
                    return value -> without(Values.object(value), paths, 0);
                });
        s.add("with", "With only these dotted paths.", Param.variadic("paths"))
                .example("this.with('mag')", "{'mag':2.50}")
                .prepared(args -> {
                    List<FieldPath> paths = paths(args);
                    return value -> only(Values.object(value), paths, 0);
                });
        s.add("set", "With a dotted path set, or removed by `deleted()`.", Param.string("path"), Param.any("value"))
                .example("{}.set('at.km', 9)", "{'at':{'km':9}}")
                .method((value, args) -> with(value, FieldPath.parse(args.string(0)), args.get(1)));
        s.add("diff", "The changes from it to another value. The order of an array is no change.", Param.any("other"))
                .example(
                        "{'a': [1, 2], 'b': 1}.diff({'a': [2], 'b': 3})",
                        "[{'From':1,'Path':['a','0'],'To':null,'Type':'delete'},{'From':1,'Path':['b'],'To':3,'Type':'update'}]")
                .method((value, args) -> Changelogs.diff(value, args.get(0)));
        s.add("patch", "With the changes that `diff()` gave.", Param.any("changelog"))
                .example("{'a': [1, 2]}.patch({'a': [1, 2]}.diff({'a': [2, 3], 'b': {}}))", "{'a':[2,3],'b':{}}")
                .method((value, args) -> Changelogs.patch(value, Values.array(args.get(0))));
        s.add("keys", "The keys, sorted.")
                .example("this.keys()", "['id','mag']")
                .method((value, args) -> Comparison.sortedKeys(Values.object(value)));
        s.add("values", "The values, in the order of their keys.")
                .example("this.values()", "['ak1',2.50]")
                .method((value, args) -> {
                    Map<String, @Nullable Object> object = Values.object(value);
                    return Comparison.sortedKeys(object).stream()
                            .map(object::get)
                            .toList();
                });
        s.add("key_values", "Each entry as `key` and `value`.")
                .example("{'km': 9}.key_values()", "[{'key':'km','value':9}]")
                .method((value, args) -> {
                    Map<String, @Nullable Object> object = Values.object(value);
                    MemoryBudget.current().charge(ArrayMethods.PAIR_BYTES * object.size());
                    return Comparison.sortedKeys(object).stream()
                            .map(key -> ArrayMethods.pair("key", key, "value", object.get(key)))
                            .toList();
                });
        s.add(
                        "merge",
                        "Joined deeply with another; values that collide become an array. An object ignores what is no object.",
                        Param.any("with"))
                .example("{'a': 1}.merge({'a': 2, 'b': 3})", "{'a':[1,2],'b':3}")
                .method((value, args) -> combine(value, args.get(0), ObjectMethods::merge));
        s.add("assign", "Joined deeply with another, whose values win.", Param.any("with"))
                .example("{'a': 1}.assign({'a': 2, 'b': 3})", "{'a':2,'b':3}")
                .method((value, args) -> combine(value, args.get(0), ObjectMethods::assign));
        s.add("squash", "The objects of an array merged into one.")
                .example("[{'a': 1}, {'b': 2}].squash()", "{'a':1,'b':2}")
                .method((value, args) -> {
                    Map<String, @Nullable Object> merged = new HashMap<>();
                    for (Object element : Values.array(value)) {
                        if (element instanceof Map) {
                            long mark = MemoryBudget.current().used();
                            mergeInto(merged, element, ObjectMethods::merge);
                            // Each step drops the copies of the one before.
                            MemoryBudget.current().keepOnly(mark, element);
                        }
                    }
                    return merged;
                });
        s.add(
                        "collapse",
                        "Every innermost value under its dotted path.",
                        Param.bool("include_empty").or(false))
                .example("{'a': {'b': [7]}}.collapse()", "{'a.b.0':7}")
                .method((value, args) -> {
                    Map<String, @Nullable Object> flat = new HashMap<>();
                    collapse("", value instanceof List ? value : Values.object(value), args.bool(0), flat);
                    return flat;
                });
        s.add(
                        "explode",
                        "A copy for each element or entry at a dotted path, with that in its place.",
                        Param.string("path"))
                .example("{'a': [1, 2], 'b': 0}.explode('a')", "[{'a':1,'b':0},{'a':2,'b':0}]")
                .prepared(args -> {
                    FieldPath path = FieldPath.parse(args.string(0));
                    return value -> explode(value, path);
                });
        return s;
    }

    private static @Nullable Object with(@Nullable Object document, FieldPath path, @Nullable Object value) {
        DocumentDraft draft = new DocumentDraft(document);
        if (value != SpecialValue.NOTHING) {
            draft.set(path, value);
        }
        return draft.snapshot();
    }

    private static Object only(Map<String, @Nullable Object> object, List<FieldPath> paths, int depth) {
        Map<String, @Nullable Object> kept = new HashMap<>();
        for (FieldPath path : paths) {
            String key = path.segment(depth);
            if (object.containsKey(key) && !kept.containsKey(key)) {
                List<FieldPath> below = below(paths, key, depth);
                Object child = object.get(key);
                kept.put(
                        key,
                        child instanceof Map && !below.isEmpty()
                                ? only(Values.object(child), below, depth + 1)
                                : child);
            }
        }
        return MemoryBudget.current().charged(kept);
    }

    /** As in Benthos, a path does not lead into an array. */
    private static Object without(Map<String, @Nullable Object> object, List<FieldPath> paths, int depth) {
        Map<String, @Nullable Object> kept = MemoryBudget.current().charged(new HashMap<>(object));
        Set<String> entered = new HashSet<>();
        for (FieldPath path : paths) {
            String key = path.segment(depth);
            if (path.length() == depth + 1) {
                kept.remove(key);
            } else if (kept.get(key) instanceof Map<?, ?> child && entered.add(key)) {
                kept.put(key, without(Values.object(child), below(paths, key, depth), depth + 1));
            }
        }
        return kept;
    }

    private static List<FieldPath> below(List<FieldPath> paths, String key, int depth) {
        return paths.stream()
                .filter(path -> path.length() > depth + 1 && path.segment(depth).equals(key))
                .toList();
    }

    private interface Collision {
        @Nullable
        Object resolve(@Nullable Object left, @Nullable Object right);
    }

    private static @Nullable Object combine(@Nullable Object left, @Nullable Object right, Collision collision) {
        if (left instanceof List) {
            return right instanceof SpecialValue ? left : merge(left, right);
        }
        Map<String, @Nullable Object> object = Values.object(left);
        return right instanceof Map ? collision.resolve(object, right) : object;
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
        mergeInto(union, right, collision);
        return MemoryBudget.current().charged(union);
    }

    private static void mergeInto(Map<String, @Nullable Object> target, Object source, Collision collision) {
        Values.object(source)
                .forEach((key, value) ->
                        target.put(key, target.containsKey(key) ? collision.resolve(target.get(key), value) : value));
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
            MemoryBudget.current().charge(Weights.FIELD + Weights.shallow(prefix));
            into.put(prefix.substring(0, prefix.length() - 1), value);
            MappingLimits.checkElements(into.size());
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

    private static List<FieldPath> paths(CallArguments args) {
        return args.array(0).stream()
                .map(path -> FieldPath.parse(Values.string(path)))
                .toList();
    }
}
