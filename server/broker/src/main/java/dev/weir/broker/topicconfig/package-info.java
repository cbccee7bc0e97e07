/** A topic's settings: their declarations, their defaults on this node, and the policy that they amount to. */
@NullMarked
package dev.weir.broker.topicconfig;

import org.jspecify.annotations.NullMarked;
