/** Internal: the MongoDB components, on its synchronous driver, which loads when one of them is built. */
@NullMarked
package dev.weir.connectors.mongodb;

import org.jspecify.annotations.NullMarked;
