package dev.weir.pipeline.api;

import dev.weir.pipeline.schema.BoundFactory;
import dev.weir.pipeline.schema.ComponentKind;
import dev.weir.pipeline.schema.ComponentSpec;
import dev.weir.pipeline.schema.ValueShape;

/**
 * The declaration of an input, processor, output or resource. The type of its config drives parsing, lint and its reference page.
 *
 * <pre>{@code
 * static final Field<String> SUFFIX = Field.withDefault("suffix", Type.string(), "!", "What to append.");
 * static final Component SHOUT = Component.processor("shout", "Appends a suffix.", Type.block(SUFFIX),
 *         (config, context) -> Processor.forEach(message -> message.withText(message.text() + config.get(SUFFIX))));
 * }</pre>
 */
public final class Component {
    /**
     * Builds a component when a pipeline starts, never during lint. It should not connect to anything. Checks that need
     * only the config belong in {@link Type#convert}, where lint runs them.
     */
    @FunctionalInterface
    public interface Factory<C, T> {
        T create(C config, Context context) throws Exception;
    }

    private final ComponentSpec declaration;

    private <C> Component(ComponentKind kind, String name, String doc, Type<C> type, Factory<C, ?> factory) {
        ValueShape<BoundFactory<Context>> bound =
                type.shape().convert(config -> context -> factory.create(config, context));
        this.declaration = new ComponentSpec(kind, name, doc, bound);
    }

    /** The {@code doc} of each kind is Markdown, for the reference page. */
    public static <C> Component input(String name, String doc, Type<C> config, Factory<C, Input> factory) {
        return new Component(ComponentKind.INPUT, name, doc, config, factory);
    }

    public static <C> Component processor(String name, String doc, Type<C> config, Factory<C, Processor> factory) {
        return new Component(ComponentKind.PROCESSOR, name, doc, config, factory);
    }

    public static <C> Component output(String name, String doc, Type<C> config, Factory<C, Output> factory) {
        return new Component(ComponentKind.OUTPUT, name, doc, config, factory);
    }

    public static <C> Component cache(String name, String doc, Type<C> config, Factory<C, Cache> factory) {
        return new Component(ComponentKind.CACHE, name, doc, config, factory);
    }

    public static <C> Component rateLimit(String name, String doc, Type<C> config, Factory<C, RateLimit> factory) {
        return new Component(ComponentKind.RATE_LIMIT, name, doc, config, factory);
    }

    /**
     * For the linter and the reference pages.
     *
     * @hidden
     */
    @SuppressWarnings("InvalidBlockTag") // Javadoc takes it on methods too.
    @Internal
    public ComponentSpec declaration() {
        return declaration;
    }
}
