/** The built-in processors that need no network, written against the public API as a user's would be. */
@NullMarked
package dev.weir.pipeline.processors;

import org.jspecify.annotations.NullMarked;
