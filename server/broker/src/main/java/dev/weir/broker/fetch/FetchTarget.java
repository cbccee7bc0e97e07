package dev.weir.broker.fetch;

import dev.weir.broker.route.PartitionRoute;

/**
 * One partition of a session, as its worker is told of it.
 *
 * @param rank partitions are served in rising order, and one that returned records moves to the back
 */
record FetchTarget(PartitionKey key, PartitionRoute.To route, FetchPosition position, long rank) {}
