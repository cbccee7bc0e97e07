/** Parses a schema of any format, with the schemas that it refers to. */
@NullMarked
package dev.weir.schemas.parser;

import org.jspecify.annotations.NullMarked;
