/** Processors that convert between JSON and the formats that have a schema, and the scanner of Avro's files. */
@NullMarked
package dev.weir.connectors.schemas;

import org.jspecify.annotations.NullMarked;
