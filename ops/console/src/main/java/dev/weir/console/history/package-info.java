/** The last hour's figures, in memory, for the plots. */
@NullMarked
package dev.weir.console.history;

import org.jspecify.annotations.NullMarked;
