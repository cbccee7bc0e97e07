/** A pipeline's figures, under Benthos's names. Any thread may record and read them. Internal. */
@NullMarked
package dev.weir.pipeline.metrics;

import org.jspecify.annotations.NullMarked;
