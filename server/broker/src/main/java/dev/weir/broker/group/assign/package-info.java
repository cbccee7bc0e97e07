/** The assignors of the consumer protocol. They are pure functions, and give the same answer when asked again. */
@NullMarked
package dev.weir.broker.group.assign;

import org.jspecify.annotations.NullMarked;
