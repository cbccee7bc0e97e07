package dev.weir.connectors.kinesis;

import java.math.BigInteger;
import java.util.List;

/**
 * A shard as the stream lists it.
 *
 * @param closed it takes no more records, but may still have some to read
 * @param firstSequence no record of it is lower. Sequence numbers grow with time, so this tells it from the shard of the
 *     same id in a stream that had the name before
 */
record ShardInfo(
        String id,
        List<String> parents,
        boolean closed,
        String firstSequence,
        BigInteger lowestHash,
        BigInteger highestHash) {

    /** Kinesis takes a shard's number for its id, and Benthos stores whichever the config has. */
    static String idOf(String spelling) {
        return spelling.matches("\\d{1,12}") ? "shardId-" + "0".repeat(12 - spelling.length()) + spelling : spelling;
    }

    boolean startsAfter(String sequence) {
        return sequence.length() == firstSequence.length()
                ? sequence.compareTo(firstSequence) < 0
                : sequence.length() < firstSequence.length();
    }

    boolean covers(BigInteger hash) {
        return lowestHash.compareTo(hash) <= 0 && hash.compareTo(highestHash) <= 0;
    }
}
