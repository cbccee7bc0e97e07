/** What a source of positions and times tells the model. */
@NullMarked
package dev.weir.lag.source;

import org.jspecify.annotations.NullMarked;
