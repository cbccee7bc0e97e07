/** {@code weir cluster}: the nodes of a Weir cluster and their lanes, through its Kafka port. */
@NullMarked
package dev.weir.cli.cluster;

import org.jspecify.annotations.NullMarked;
