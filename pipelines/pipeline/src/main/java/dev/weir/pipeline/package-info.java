/**
 * Loads, lints and runs pipelines. This package and {@link dev.weir.pipeline.api} are public API; the rest is internal.
 *
 * <pre>{@code
 * try (Pipeline pipeline = PipelineConfig.fromFile(Path.of("copy.yaml")).load().start()) {
 *     pipeline.awaitEnd().ifPresent(System.err::println);
 * }
 * }</pre>
 */
@NullMarked
package dev.weir.pipeline;

import org.jspecify.annotations.NullMarked;
