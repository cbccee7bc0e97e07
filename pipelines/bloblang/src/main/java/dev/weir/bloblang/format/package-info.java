/** Internal: readers and writers of the text and binary formats that methods convert between. */
@NullMarked
package dev.weir.bloblang.format;

import org.jspecify.annotations.NullMarked;
