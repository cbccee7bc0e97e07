/**
 * Typed setting declarations. One {@link dev.weir.settings.Setting} drives parsing, error messages and the reference
 * page. Every class here is immutable and may be shared between threads.
 */
@NullMarked
package dev.weir.settings;

import org.jspecify.annotations.NullMarked;
