/** What is stored of a transactional id, and the rules by which it changes. Immutable values and pure functions. */
@NullMarked
package dev.weir.broker.transaction.state;

import org.jspecify.annotations.NullMarked;
