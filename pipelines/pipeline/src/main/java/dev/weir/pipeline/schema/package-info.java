/** Reads a YAML tree by the declarations of components, and reports what does not fit them. Internal. */
@NullMarked
package dev.weir.pipeline.schema;

import org.jspecify.annotations.NullMarked;
