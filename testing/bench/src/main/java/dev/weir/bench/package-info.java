/** The benchmark: which brokers meet which workloads, and in what order. Run it with {@code scripts/bench}. */
@NullMarked
package dev.weir.bench;

import org.jspecify.annotations.NullMarked;
