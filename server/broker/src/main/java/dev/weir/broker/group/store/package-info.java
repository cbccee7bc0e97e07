/** The immutable records that a coordinator lane keeps, and their encoding. */
@NullMarked
package dev.weir.broker.group.store;

import org.jspecify.annotations.NullMarked;
