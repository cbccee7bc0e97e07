package dev.weir.pipeline.assembly;

import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.schema.Blueprint;
import dev.weir.pipeline.schema.Declaration;
import dev.weir.pipeline.schema.Kind;
import java.util.List;

/** The plan of a {@code broker} input. */
record BrokerInput(List<Blueprint> inputs, int copies, BatchPolicy batching) {
    private static final Field<List<Blueprint>> INPUTS =
            Field.required("inputs", Layout.atLeastOne(Layout.AN_INPUT), "The inputs.");
    private static final Field<Integer> COPIES =
            Field.withDefault("copies", Type.integer(1, 1024), "1", "How many instances of each to run.");

    static final Declaration DECLARATION = new Declaration(
            Kind.INPUT,
            "broker",
            "Reads several inputs at once, and ends when all have. Its batches mix their messages, and reach the output"
                    + " without waiting for the output's own batch to fill.",
            Type.block(INPUTS, COPIES, BatchPolicy.FIELD)
                    .convert(config ->
                            new BrokerInput(config.get(INPUTS), config.get(COPIES), config.get(BatchPolicy.FIELD)))
                    .shape());
}
