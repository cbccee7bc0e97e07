/** The offsets that every kind of group keeps, and their encoding. */
@NullMarked
package dev.weir.broker.group.store;

import org.jspecify.annotations.NullMarked;
