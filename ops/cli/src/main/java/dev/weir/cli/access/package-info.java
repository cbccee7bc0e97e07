/** {@code weir user} and {@code weir acl}, through Kafka's admin API. */
@NullMarked
package dev.weir.cli.access;

import org.jspecify.annotations.NullMarked;
