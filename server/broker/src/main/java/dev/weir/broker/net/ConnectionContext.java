package dev.weir.broker.net;

import dev.weir.broker.api.HandlerTable;
import dev.weir.broker.stats.RequestStats;

/** What all connections share. */
public record ConnectionContext(
        HandlerTable handlers, ConnectionRules rules, NetworkMemory memory, RequestStats stats) {}
