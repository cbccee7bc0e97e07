/** Object stores, behind one contract. They know nothing of segments. Every call blocks, and is safe from any thread. */
@NullMarked
package dev.weir.tier.store;

import org.jspecify.annotations.NullMarked;
