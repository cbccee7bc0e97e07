package dev.weir.pipeline.engine;

import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Ordering;
import dev.weir.pipeline.flow.ComponentScope;
import dev.weir.pipeline.flow.Stage;

/**
 * One input, as the engine sees it: how its records are admitted, and the stage that they enter.
 *
 * @param holdsFailures whether a message that fails processing waits to be processed again
 * @param keepsInputOrder whether its records without a key must leave the processors in order
 */
public record InputSpec(
        ComponentScope scope,
        InputPolicy policy,
        Ordering ordering,
        AdmissionWindow window,
        boolean holdsFailures,
        boolean keepsInputOrder,
        Stage first) {}
