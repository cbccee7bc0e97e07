/** The commands for pipelines and Bloblang. */
@NullMarked
package dev.weir.cli.pipeline;

import org.jspecify.annotations.NullMarked;
