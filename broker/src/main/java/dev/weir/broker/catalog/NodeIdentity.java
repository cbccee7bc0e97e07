package dev.weir.broker.catalog;

import org.jspecify.annotations.Nullable;

/** This node as clients are told to reach it. */
public record NodeIdentity(
        String clusterId,
        int nodeId,
        String host,
        int port,
        @Nullable String rack) {}
