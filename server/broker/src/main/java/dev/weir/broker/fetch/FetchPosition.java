package dev.weir.broker.fetch;

/** What the client wants of one partition. */
record FetchPosition(long offset, int maxBytes, int currentLeaderEpoch, int lastFetchedEpoch) {}
