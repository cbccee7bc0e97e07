/** Internal: the tree that source compiles to. The tree is shared by threads; a frame belongs to one evaluation. */
@NullMarked
package dev.weir.bloblang.runtime;

import org.jspecify.annotations.NullMarked;
