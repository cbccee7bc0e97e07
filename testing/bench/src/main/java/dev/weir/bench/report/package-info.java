/** The arithmetic that turns readings into a table. */
@NullMarked
package dev.weir.bench.report;

import org.jspecify.annotations.NullMarked;
