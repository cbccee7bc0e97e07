/** Internal: the choice of metadata that several connectors offer in the same words. */
@NullMarked
package dev.weir.connectors.metadata;

import org.jspecify.annotations.NullMarked;
