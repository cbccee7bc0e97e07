/** Public API: Weir as a parameter of JUnit 5 tests. */
@NullMarked
package dev.weir.embedded.junit;

import org.jspecify.annotations.NullMarked;
