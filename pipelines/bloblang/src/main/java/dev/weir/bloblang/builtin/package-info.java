/** Internal: the functions and methods, one class to a section of the manual. */
@NullMarked
package dev.weir.bloblang.builtin;

import org.jspecify.annotations.NullMarked;
