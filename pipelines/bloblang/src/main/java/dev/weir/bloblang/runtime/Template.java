package dev.weir.bloblang.runtime;

import dev.weir.bloblang.value.Utf8;
import dev.weir.bloblang.value.Values;
import java.io.ByteArrayOutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The pieces of an interpolated string. */
public record Template(List<Expr> parts, int slots) implements Expr {
    /** The text if no part depends on the message. */
    public @Nullable String constant() {
        StringBuilder text = new StringBuilder();
        for (Expr part : parts) {
            if (!(part instanceof Expr.Constant constant)) {
                return null;
            }
            text.append(Values.coerceToText(constant.value()));
        }
        return Utf8.rejoined(text.toString());
    }

    @Override
    public @Nullable Object eval(EvaluationFrame frame, @Nullable Object self) {
        if (parts.size() == 1) {
            Object value = parts.get(0).eval(frame, self);
            return value instanceof byte[] ? value : Values.coerceToText(value);
        }
        ByteArrayOutputStream joined = new ByteArrayOutputStream();
        for (Expr part : parts) {
            joined.writeBytes(frame.budget().charged(Values.coerceToBytes(part.eval(frame, self))));
        }
        return joined.toByteArray();
    }
}
