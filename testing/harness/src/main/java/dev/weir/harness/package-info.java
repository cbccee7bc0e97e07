/** Real brokers as child processes on loopback, for the benchmark and the system tests. */
@NullMarked
package dev.weir.harness;

import org.jspecify.annotations.NullMarked;
