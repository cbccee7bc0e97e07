/** Parquet files in memory, through those parts of Parquet's library that work without Hadoop. */
@NullMarked
package dev.weir.connectors.parquet;

import org.jspecify.annotations.NullMarked;
