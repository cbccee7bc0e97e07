/**
 * What the three formats have in common. Each has a package below this one, and its library loads only when a schema of that
 * format is parsed. Start from {@code parser.SchemaParser}, or from {@code client.RegistryRecords} for records with a schema id.
 */
@NullMarked
package dev.weir.schemas;

import org.jspecify.annotations.NullMarked;
