/** The commands for a schema registry, which work with any that has Confluent's API. */
@NullMarked
package dev.weir.cli.schema;

import org.jspecify.annotations.NullMarked;
