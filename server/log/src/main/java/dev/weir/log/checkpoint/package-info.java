/** A lane's state on disk, as keyed records: one complete file and a short chain of changes to it. */
@NullMarked
package dev.weir.log.checkpoint;

import org.jspecify.annotations.NullMarked;
