/** Internal: the caches and rate limits, written against the public API. */
@NullMarked
package dev.weir.pipeline.resources;

import org.jspecify.annotations.NullMarked;
