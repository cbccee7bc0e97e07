/**
 * The public API for writing inputs, processors and outputs. Weir's own components use nothing else.
 *
 * <p>Declare a {@link dev.weir.pipeline.api.Component} and list it in a {@link dev.weir.pipeline.api.ComponentProvider}.
 * The engine supplies ordering, batching, retries, acknowledgement and the standard metrics, and also these components:
 * {@code resource} of every kind, the {@code broker} input, and the outputs that wrap other outputs.
 *
 * <p>A batch is a non-empty {@code List<Message>}, which its receiver does not change.
 */
@NullMarked
package dev.weir.pipeline.api;

import org.jspecify.annotations.NullMarked;
