/** What a broker is told before it starts. Everything here is immutable. */
@NullMarked
package dev.weir.broker.config;

import org.jspecify.annotations.NullMarked;
