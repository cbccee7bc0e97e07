package example;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.Type;
import java.util.Locale;

/** A custom processor. In a config, {@code shout: '!'} turns "hello" into "HELLO!". */
public final class Shout {
    public static final Component COMPONENT = Component.processor(
            "shout",
            "Puts the text in capitals, and appends a suffix.",
            Type.string(),
            (suffix, context) ->
                    Processor.forEach(message -> message.withText(message.text().toUpperCase(Locale.ROOT) + suffix)));

    private Shout() {}
}
