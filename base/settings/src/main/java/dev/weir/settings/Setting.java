package dev.weir.settings;

import java.util.Optional;

/** The declaration of one setting. Keep it in a constant: declarations are compared by identity. */
public final class Setting<T> {
    private final String name;
    private final ValueType<T> type;
    private final T defaultValue;
    private final String doc;
    private final boolean secret;
    private final boolean dynamic;

    private Setting(String name, ValueType<T> type, T defaultValue, String doc, boolean secret, boolean dynamic) {
        this.dynamic = dynamic;
        this.secret = secret;
        this.name = name;
        this.type = type;
        this.defaultValue = defaultValue;
        this.doc = doc;
    }

    public static <T> Setting<T> of(String name, ValueType<T> type, T defaultValue, String doc) {
        if (type.parse(type.format(defaultValue)).isEmpty()) {
            throw new IllegalArgumentException("The default of " + name + " is not " + type.expectation());
        }
        return new Setting<>(name, type, defaultValue, doc, false, false);
    }

    /** A setting that has no value unless it is given one. */
    public static <E> Setting<Optional<E>> optional(String name, ValueType<E> type, String doc) {
        return of(name, ValueType.optional(type), Optional.empty(), doc);
    }

    /** Optional text that must never be shown. Any text parses, so no error quotes it. */
    public static Setting<Optional<String>> secret(String name, String doc) {
        return new Setting<>(name, ValueType.optional(ValueType.string()), Optional.empty(), doc, true, false);
    }

    /** The same setting, as one that can change while its owner runs. Whoever uses it must read {@link LiveSettings}. */
    public Setting<T> dynamic() {
        return new Setting<>(name, type, defaultValue, doc, secret, true);
    }

    public boolean isDynamic() {
        return dynamic;
    }

    public boolean isSecret() {
        return secret;
    }

    public String name() {
        return name;
    }

    public ValueType<T> type() {
        return type;
    }

    public T defaultValue() {
        return defaultValue;
    }

    public String defaultText() {
        return type.format(defaultValue);
    }

    public String doc() {
        return doc;
    }

    @Override
    public String toString() {
        return name;
    }
}
