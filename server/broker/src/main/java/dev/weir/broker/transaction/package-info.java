/**
 * The transaction coordinator, and the handlers that lead to it. Each transactional id belongs to the loop of the
 * coordinator lane that its slot maps to.
 */
@NullMarked
package dev.weir.broker.transaction;

import org.jspecify.annotations.NullMarked;
