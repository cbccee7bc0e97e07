/**
 * The encoding shared by the records that the broker keeps in state tables. A key starts with its record type and a
 * value with its version; docs/internals/metadata-format.md gives the layouts.
 */
@NullMarked
package dev.weir.broker.stored;

import org.jspecify.annotations.NullMarked;
