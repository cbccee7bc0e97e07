/** The APIs about ACLs, users and quotas. The node has none of these, and answers as a Kafka without them does. */
@NullMarked
package dev.weir.broker.access;

import org.jspecify.annotations.NullMarked;
