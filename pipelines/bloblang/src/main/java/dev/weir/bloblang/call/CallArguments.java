package dev.weir.bloblang.call;

import static java.util.Objects.requireNonNull;

import dev.weir.bloblang.value.SpecialValue;
import dev.weir.bloblang.value.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The checked arguments of a call, in the order of its parameters. */
public final class CallArguments {
    private final @Nullable Object[] values;

    CallArguments(@Nullable Object[] values) {
        this.values = values;
    }

    public boolean has(int index) {
        return values[index] != SpecialValue.NOTHING;
    }

    public @Nullable Object get(int index) {
        return values[index];
    }

    public String string(int index) {
        return Values.string(values[index]);
    }

    public byte[] bytes(int index) {
        return Values.bytes(values[index]);
    }

    public long integer(int index) {
        return Values.integer(values[index]);
    }

    public boolean bool(int index) {
        return Values.bool(values[index]);
    }

    public List<@Nullable Object> array(int index) {
        return Values.array(values[index]);
    }

    public Transform query(int index) {
        return (Transform) requireNonNull(values[index]);
    }
}
