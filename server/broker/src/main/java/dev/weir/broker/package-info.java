/** Wires shards, lanes, metadata, groups and handlers into a running broker. */
@NullMarked
package dev.weir.broker;

import org.jspecify.annotations.NullMarked;
