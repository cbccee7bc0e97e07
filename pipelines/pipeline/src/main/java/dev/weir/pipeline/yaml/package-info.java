/** Turns the text of a config into a tree that remembers where each value was written. Internal. */
@NullMarked
package dev.weir.pipeline.yaml;

import org.jspecify.annotations.NullMarked;
