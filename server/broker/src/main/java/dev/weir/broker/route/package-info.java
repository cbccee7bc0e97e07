/** From a partition, as a request names it, to the lane that holds it. Safe to use from any thread. */
@NullMarked
package dev.weir.broker.route;

import org.jspecify.annotations.NullMarked;
