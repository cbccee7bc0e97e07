package dev.weir.bloblang.call;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.JsonWriter;
import dev.weir.bloblang.value.SpecialValue;
import dev.weir.bloblang.value.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A parameter of a function or method. The fallback of an optional one is {@link SpecialValue#NOTHING}. */
public record Param(String name, Type type, Arity arity, Object fallback) {
    public enum Type {
        ANY,
        STRING,
        INTEGER,
        NUMBER,
        BOOL,
        ARRAY,
        /** Evaluated by the callee, perhaps many times. */
        QUERY
    }

    public enum Arity {
        REQUIRED,
        OPTIONAL,
        /** Takes all the arguments, as an array. */
        VARIADIC
    }

    public static Param any(String name) {
        return required(name, Type.ANY);
    }

    public static Param string(String name) {
        return required(name, Type.STRING);
    }

    public static Param integer(String name) {
        return required(name, Type.INTEGER);
    }

    public static Param number(String name) {
        return required(name, Type.NUMBER);
    }

    public static Param bool(String name) {
        return required(name, Type.BOOL);
    }

    public static Param array(String name) {
        return required(name, Type.ARRAY);
    }

    public static Param query(String name) {
        return required(name, Type.QUERY);
    }

    public static Param variadic(String name) {
        return new Param(name, Type.ARRAY, Arity.VARIADIC, List.of());
    }

    private static Param required(String name, Type type) {
        return new Param(name, type, Arity.REQUIRED, SpecialValue.NOTHING);
    }

    public Param optional() {
        return or(SpecialValue.NOTHING);
    }

    public Param or(Object value) {
        return new Param(name, type, Arity.OPTIONAL, value);
    }

    @Nullable
    Object check(@Nullable Object value) {
        if (value == SpecialValue.NOTHING && arity == Arity.OPTIONAL) {
            return fallback;
        }
        try {
            return switch (type) {
                case ANY, QUERY -> value;
                case STRING -> Values.isText(value) ? value : Values.string(value);
                case INTEGER -> Values.integer(value);
                case NUMBER -> Values.number(value);
                case BOOL -> Values.bool(value);
                case ARRAY -> Values.array(value);
            };
        } catch (EvaluationFailure failure) {
            throw new EvaluationFailure("argument '" + name + "': " + failure.reason());
        }
    }

    String signature() {
        return switch (arity) {
            case REQUIRED -> name;
            case VARIADIC -> name + "...";
            case OPTIONAL ->
                fallback == SpecialValue.NOTHING
                        ? name + "?"
                        : name + ": " + new String(JsonWriter.compact(fallback), UTF_8);
        };
    }
}
