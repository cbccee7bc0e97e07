/**
 * Tests of the whole product. Classes named {@code *Test} need only a JDK, {@code *Interop} are run by
 * {@code scripts/interop}, and {@code *Contract} hold what both Weir and Apache Kafka must do.
 */
@NullMarked
package dev.weir.systemtests;

import org.jspecify.annotations.NullMarked;
