/** Avro's schemas, and its binary encoding as JSON. */
@NullMarked
package dev.weir.schemas.avro;

import org.jspecify.annotations.NullMarked;
