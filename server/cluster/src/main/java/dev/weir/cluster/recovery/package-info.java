/** Brings back lanes whose majority is gone for good. Safe to use from any thread unless said otherwise. */
@NullMarked
package dev.weir.cluster.recovery;

import org.jspecify.annotations.NullMarked;
