/**
 * A schema registry with Confluent's REST API. Every node answers. Each keeps its own copy of what {@code _schemas} holds, and a change is
 * appended only if the topic still ends where that copy does. Requests block, so they belong on no shard.
 */
@NullMarked
package dev.weir.registry;

import org.jspecify.annotations.NullMarked;
