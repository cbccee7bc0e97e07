/** The outputs that wrap other outputs, as stages. They queue nothing of their own. Owned by the flow's thread. Internal. */
@NullMarked
package dev.weir.pipeline.routing;

import org.jspecify.annotations.NullMarked;
