/** Compression, for Bloblang's methods and for the pipeline's processors of the same names. Internal. */
@NullMarked
package dev.weir.bloblang.compression;

import org.jspecify.annotations.NullMarked;
