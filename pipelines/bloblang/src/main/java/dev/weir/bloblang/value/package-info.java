/** Internal: the values that mappings work on, their arithmetic, and their text. */
@NullMarked
package dev.weir.bloblang.value;

import org.jspecify.annotations.NullMarked;
