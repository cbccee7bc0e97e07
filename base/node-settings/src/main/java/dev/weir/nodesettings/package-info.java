/** What a node is told before it starts. Everything here is immutable. */
@NullMarked
package dev.weir.nodesettings;

import org.jspecify.annotations.NullMarked;
