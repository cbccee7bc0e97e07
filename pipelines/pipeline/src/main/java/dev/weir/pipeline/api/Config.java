package dev.weir.pipeline.api;

import dev.weir.pipeline.schema.BlockShape;
import dev.weir.pipeline.schema.FieldShape;
import java.util.List;
import java.util.Optional;

/** The checked values of one block. */
public final class Config {
    private final List<FieldShape> declared;
    private final BlockShape.Values values;

    Config(List<FieldShape> declared, BlockShape.Values values) {
        this.declared = declared;
        this.values = values;
    }

    /** Throws {@link IllegalStateException} if the block does not declare this field, or declares it as never read */
    @SuppressWarnings("unchecked") // The field's own type produced the value.
    public <T> T get(Field<T> field) {
        FieldShape shape = field.shape();
        Object value = values.byField().get(shape);
        if (shape.use() == FieldShape.Use.OPTIONAL && declared.contains(shape)) {
            return (T) Optional.ofNullable(value);
        }
        if (value == null) {
            throw new IllegalStateException("This block has no value for " + field.name());
        }
        return (T) value;
    }

    /** Whether the user wrote the field, as opposed to leaving it at its default. */
    public boolean isSet(Field<?> field) {
        return values.written().contains(field.name());
    }
}
