/** What a lane needs of an object store. It knows nothing of any particular one. */
@NullMarked
package dev.weir.log.archive;

import org.jspecify.annotations.NullMarked;
