package dev.weir.bloblang.runtime;

import dev.weir.bloblang.value.SpecialValue;
import dev.weir.bloblang.value.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Array and object literals. One with only constants in it is built once. */
public final class Literals {
    private Literals() {}

    @FunctionalInterface
    private interface Evaluator {
        @Nullable
        Object valueOf(Expr expr);
    }

    public static Expr array(List<Expr> elements) {
        if (areConstant(elements)) {
            return new Expr.Constant(Collections.unmodifiableList(buildArray(elements, Literals::constant)));
        }
        return (frame, self) -> frame.budget().charged(buildArray(elements, expr -> expr.eval(frame, self)));
    }

    public static Expr object(List<Expr> keys, List<Expr> values) {
        if (areConstant(keys) && areConstant(values)) {
            return new Expr.Constant(Collections.unmodifiableMap(buildObject(keys, values, Literals::constant)));
        }
        return (frame, self) -> frame.budget().charged(buildObject(keys, values, expr -> expr.eval(frame, self)));
    }

    private static boolean areConstant(List<Expr> exprs) {
        return exprs.stream().allMatch(Expr.Constant.class::isInstance);
    }

    private static @Nullable Object constant(Expr expr) {
        return ((Expr.Constant) expr).value();
    }

    private static List<@Nullable Object> buildArray(List<Expr> elements, Evaluator evaluator) {
        List<@Nullable Object> array = new ArrayList<>(elements.size());
        for (Expr element : elements) {
            Object value = evaluator.valueOf(element);
            if (!(value instanceof SpecialValue)) {
                array.add(value);
            }
        }
        return array;
    }

    private static Map<String, @Nullable Object> buildObject(List<Expr> keys, List<Expr> values, Evaluator evaluator) {
        Map<String, @Nullable Object> object = new HashMap<>();
        for (int i = 0; i < keys.size(); i++) {
            Object key = evaluator.valueOf(keys.get(i));
            if (!Values.isText(key)) {
                throw Values.expected("string", key).in("the key of an object");
            }
            Object value = evaluator.valueOf(values.get(i));
            if (!(value instanceof SpecialValue)) {
                object.put(Values.string(key), value);
            }
        }
        return object;
    }
}
