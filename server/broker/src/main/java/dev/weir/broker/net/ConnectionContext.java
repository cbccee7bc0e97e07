package dev.weir.broker.net;

import dev.weir.broker.api.HandlerTable;
import dev.weir.broker.stats.RequestStats;
import dev.weir.broker.stats.TrafficStats;
import java.util.function.Supplier;

/** What all connections share. */
public record ConnectionContext(
        HandlerTable handlers,
        Supplier<ConnectionRules> rules,
        NetworkMemory memory,
        RequestStats stats,
        TrafficStats traffic) {}
