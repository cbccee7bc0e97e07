package dev.weir.pipeline.api;

import dev.weir.pipeline.schema.FieldShape;
import java.util.Optional;

/** The declaration of one field of a block. Keep it in a constant: fields are looked up by identity. */
@SuppressWarnings("UnusedTypeParameter") // It is the type that Config.get returns.
public final class Field<T> {
    private final FieldShape shape;

    private Field(FieldShape shape) {
        this.shape = shape;
    }

    public static <T> Field<T> required(String name, Type<T> type, String doc) {
        return new Field<>(new FieldShape(name, type.shape(), FieldShape.Use.REQUIRED, "", doc));
    }

    /** The default is written as a user would write it, without quotes: {@code 5s}, {@code [429]}, <code>{}</code> */
    public static <T> Field<T> withDefault(String name, Type<T> type, String defaultText, String doc) {
        return new Field<>(new FieldShape(name, type.shape(), FieldShape.Use.DEFAULTED, defaultText, doc));
    }

    /** An empty string counts as no value. */
    public static <T> Field<Optional<T>> optional(String name, Type<T> type, String doc) {
        return new Field<>(new FieldShape(name, type.shape(), FieldShape.Use.OPTIONAL, "", doc));
    }

    /**
     * A Benthos field that would change results and that the component lacks. It is an error unless its value asks for
     * nothing: false, zero, empty, or a block that is not enabled.
     *
     * @param advice a sentence on what to do instead, or an empty string
     */
    public static Field<Void> unsupported(String name, String advice) {
        return unsupportedUnless(name, "", advice);
    }

    /** Like {@link #unsupported}, for a field whose harmless value is this one. */
    public static Field<Void> unsupportedUnless(String name, String harmlessText, String advice) {
        return new Field<>(FieldShape.unread(name, FieldShape.Use.UNSUPPORTED, harmlessText, advice));
    }

    /** A Benthos field that cannot change results and has no equivalent. Setting it gives one warning. */
    public static Field<Void> tuning(String name) {
        return new Field<>(FieldShape.unread(name, FieldShape.Use.IGNORED, "", ""));
    }

    public String name() {
        return shape.name();
    }

    FieldShape shape() {
        return shape;
    }
}
