package dev.weir.pipeline.assembly;

import dev.weir.bloblang.Mapping;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.schema.ComponentConfig;
import dev.weir.pipeline.schema.ComponentKind;
import dev.weir.pipeline.schema.ComponentSpec;
import java.time.Duration;
import java.util.Optional;

/** The plan of a {@code read_until} input. */
record ReadUntilInput(
        ComponentConfig input, Optional<Mapping> check, Optional<Duration> idleTimeout, boolean restarts) {
    private static final Field<ComponentConfig> INPUT = Field.required("input", ConfigFields.AN_INPUT, "The input.");
    private static final Field<Optional<Mapping>> CHECK = Field.optional(
            "check",
            Type.mapping(),
            "The input ends with the first batch whose first message passes this. That message gets the metadata `benthos_read_until`.");
    private static final Field<Optional<Duration>> IDLE_TIMEOUT = Field.optional(
            "idle_timeout",
            Type.duration(),
            "The input ends when nothing has come for this long. Time without a connection, or under back pressure, does not count.");
    private static final Field<Boolean> RESTART_INPUT = Field.withDefault(
            "restart_input",
            Type.bool(),
            "false",
            "Start the input anew when it ends by itself. It must not be a `broker`, `sequence` or `read_until`.");

    static final ComponentSpec DECLARATION = new ComponentSpec(
            ComponentKind.INPUT,
            "read_until",
            "Reads another input until a condition is met. What that input has read beyond the last message is neither written nor acknowledged.",
            Type.block(INPUT, CHECK, IDLE_TIMEOUT, RESTART_INPUT)
                    .convert(ReadUntilInput::of)
                    .shape());

    private static ReadUntilInput of(Config config) {
        return ConfigFields.require(
                new ReadUntilInput(
                        config.get(INPUT),
                        config.get(CHECK),
                        config.get(IDLE_TIMEOUT).filter(time -> !time.isZero()),
                        config.get(RESTART_INPUT)),
                config.get(CHECK).isPresent() || config.get(IDLE_TIMEOUT).isPresent(),
                "give check or idle_timeout");
    }
}
