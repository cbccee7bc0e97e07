package dev.weir.pipeline.assembly;

import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.schema.ComponentConfig;
import dev.weir.pipeline.schema.ComponentKind;
import dev.weir.pipeline.schema.ComponentSpec;
import java.util.List;

/** The plan of a {@code broker} input. */
record BrokerInput(List<ComponentConfig> inputs, int copies, BatchPolicy batching) {
    private static final Field<List<ComponentConfig>> INPUTS =
            Field.required("inputs", ConfigFields.atLeastOne(ConfigFields.AN_INPUT), "The inputs.");
    private static final Field<Integer> COPIES =
            Field.withDefault("copies", Type.integer(1, 1024), "1", "How many instances of each to run.");

    private static final Field<ComponentConfig> CHILD = Field.required("child", ConfigFields.AN_INPUT, "The input.");
    private static final Field<BatchPolicy> POLICY = BatchPolicy.fieldNamed("policy");

    static final ComponentSpec BATCHED = new ComponentSpec(
            ComponentKind.INPUT,
            "batched",
            "Puts the messages of another input into batches, as a `broker` of one input does.",
            Type.block(CHILD, POLICY)
                    .convert(config -> new BrokerInput(List.of(config.get(CHILD)), 1, config.get(POLICY)))
                    .shape());

    static final ComponentSpec DECLARATION = new ComponentSpec(
            ComponentKind.INPUT,
            "broker",
            "Reads several inputs at once, and ends when all have. Its batches mix their messages, and reach the output"
                    + " without waiting for the output's own batch to fill.",
            Type.block(INPUTS, COPIES, BatchPolicy.FIELD)
                    .convert(config ->
                            new BrokerInput(config.get(INPUTS), config.get(COPIES), config.get(BatchPolicy.FIELD)))
                    .shape());
}
