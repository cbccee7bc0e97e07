/** Access control as a layer in front of the handlers, and the APIs that manage ACLs, users and quotas. */
@NullMarked
package dev.weir.broker.access;

import org.jspecify.annotations.NullMarked;
