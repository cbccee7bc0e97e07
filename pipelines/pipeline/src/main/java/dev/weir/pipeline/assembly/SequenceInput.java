package dev.weir.pipeline.assembly;

import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.schema.ComponentConfig;
import dev.weir.pipeline.schema.ComponentKind;
import dev.weir.pipeline.schema.ComponentSpec;
import java.util.List;

/** The plan of a {@code sequence} input. */
record SequenceInput(List<ComponentConfig> inputs) {
    private static final Field<List<ComponentConfig>> INPUTS =
            Field.required("inputs", ConfigFields.atLeastOne(ConfigFields.AN_INPUT), "The inputs.");
    private static final Field<Config> SHARDED_JOIN = Field.withDefault(
            "sharded_join",
            Type.block(
                    Field.unsupportedUnless(
                            "type", "none", "Write one input to a cache, and read it from there with a branch."),
                    Field.tuning("id_path"),
                    Field.tuning("iterations"),
                    Field.tuning("merge_strategy")),
            "{}",
            "Joins are not supported.");

    static final ComponentSpec DECLARATION = new ComponentSpec(
            ComponentKind.INPUT,
            "sequence",
            "Reads inputs one after another. Each begins when the one before has ended and all that it read is written. If one fails, the later ones are not read.",
            Type.block(INPUTS, SHARDED_JOIN)
                    .convert(config -> new SequenceInput(config.get(INPUTS)))
                    .shape());
}
