/** Reads a whole config, builds its components, and wires them into stages. Internal. */
@NullMarked
package dev.weir.pipeline.assembly;

import org.jspecify.annotations.NullMarked;
