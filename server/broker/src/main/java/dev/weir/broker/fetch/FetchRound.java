package dev.weir.broker.fetch;

import java.util.List;

/**
 * Sets a worker going, and ends its previous round.
 *
 * @param previousDelivered whether the client was sent what the worker returned in its previous round
 */
record FetchRound(
        long number,
        FetchLimits limits,
        List<PartitionKey> removed,
        List<FetchTarget> changed,
        boolean previousDelivered) {}
