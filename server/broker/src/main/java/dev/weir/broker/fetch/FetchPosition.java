package dev.weir.broker.fetch;

/** What the client wants of one partition. The rack is its own, and empty if it has named none. */
record FetchPosition(long offset, int maxBytes, int currentLeaderEpoch, int lastFetchedEpoch, String rack) {}
