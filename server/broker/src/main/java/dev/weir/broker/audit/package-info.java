/** Checks the data directory of a node that is not running. */
@NullMarked
package dev.weir.broker.audit;

import org.jspecify.annotations.NullMarked;
