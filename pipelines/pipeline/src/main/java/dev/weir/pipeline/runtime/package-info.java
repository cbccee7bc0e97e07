/** The real threads and clock around the engine. Internal. */
@NullMarked
package dev.weir.pipeline.runtime;

import org.jspecify.annotations.NullMarked;
