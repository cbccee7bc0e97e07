package dev.weir.bloblang.call;

import dev.weir.bloblang.value.Values;
import org.jspecify.annotations.Nullable;

/** A function from value to value. */
@FunctionalInterface
public interface Transform {
    @Nullable
    Object apply(@Nullable Object value);

    default boolean test(@Nullable Object value) {
        Object result = apply(value);
        if (result instanceof Boolean bool) {
            return bool;
        }
        throw Values.expected("the query to give a bool", result);
    }
}
