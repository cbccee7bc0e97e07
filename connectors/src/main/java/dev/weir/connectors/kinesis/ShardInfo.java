package dev.weir.connectors.kinesis;

import java.util.List;

/** A shard as the stream lists it. One that is closed takes no more records, but may still have some to read. */
record ShardInfo(String id, List<String> parents, boolean closed) {}
