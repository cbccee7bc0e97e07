/** Internal: the input {@code postgres_cdc}. The input's thread owns all state, and only closing comes from another. */
@NullMarked
package dev.weir.connectors.cdc;

import org.jspecify.annotations.NullMarked;
