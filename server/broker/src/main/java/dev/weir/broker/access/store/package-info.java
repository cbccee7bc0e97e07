/** ACLs, users and quotas as the metadata lane stores them. Everything here is immutable. */
@NullMarked
package dev.weir.broker.access.store;

import org.jspecify.annotations.NullMarked;
