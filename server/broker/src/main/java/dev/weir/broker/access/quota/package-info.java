/** Byte-rate quotas, enforced as Kafka does: a response says how long to wait, and the connection waits that long. */
@NullMarked
package dev.weir.broker.access.quota;

import org.jspecify.annotations.NullMarked;
