/** What the stock client does to a broker. No workload knows which broker it has. */
@NullMarked
package dev.weir.bench.workload;

import org.jspecify.annotations.NullMarked;
