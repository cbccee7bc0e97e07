/** The stages that queue by key: processors and batchers. Owned by the flow's thread. Internal. */
@NullMarked
package dev.weir.pipeline.stages;

import org.jspecify.annotations.NullMarked;
