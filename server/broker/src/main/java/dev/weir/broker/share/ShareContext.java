package dev.weir.broker.share;

import dev.weir.broker.api.ResponseBudget;
import dev.weir.broker.fetch.FetchContext;

/**
 * What every share session of a node has in common.
 *
 * @param readAhead counts the batches that have been read for groups and not handed out yet
 */
record ShareContext(SharePartitions partitions, FetchContext fetch, ResponseBudget readAhead) {}
