package dev.weir.pipeline.flow;

/** One step between the inputs and the outputs. It takes all that it is given: the inputs' windows bound the total. */
@FunctionalInterface
public interface Stage {
    void accept(KeyedBatch keyed);
}
