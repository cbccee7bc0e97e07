/** Internal: Benthos's unit tests, which run some of a config's processors on given messages. */
@NullMarked
package dev.weir.pipeline.unittest;

import org.jspecify.annotations.NullMarked;
