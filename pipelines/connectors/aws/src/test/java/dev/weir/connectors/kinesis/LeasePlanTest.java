package dev.weir.connectors.kinesis;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LeasePlanTest {
    private static final String PARENT = "shardId-000000000000";
    private static final String CHILD = "shardId-000000000001";
    private static final List<ShardInfo> SHARDS = List.of(
            new ShardInfo(PARENT, List.of(), true, "500", BigInteger.ZERO, BigInteger.TEN),
            new ShardInfo(CHILD, List.of(PARENT), false, "700", BigInteger.ZERO, BigInteger.TEN));

    private static ShardLease row(String shard, String sequence, String finished) {
        return new ShardLease(shard, null, Instant.EPOCH, new ShardLease.Mark(sequence, ""), 0L, null, finished);
    }

    private static LeasePlan plan(Set<String> pinned, ShardLease... rows) {
        return new LeasePlan(
                SHARDS,
                Stream.of(rows).collect(Collectors.toMap(ShardLease::shard, row -> row)),
                pinned,
                Instant.EPOCH);
    }

    @ParameterizedTest
    @CsvSource({
        // This stream's shard, as this release and the one before mark it.
        "600, 500, true",
        ", 500, true",
        "600, true, true",
        // An earlier stream's, or one that may be.
        "400, 300, false",
        ", 300, false",
        "400, true, false",
        "99, true, false",
        ", true, false"
    })
    void onlyThisStreamsShardCountsAsFinished(String sequence, String finished, boolean counts) {
        assertThat(plan(Set.of(), row(PARENT, sequence, finished)).free("me")).containsExactly(counts ? CHILD : PARENT);
    }

    @Test
    void aChildsRowStandsForItsParentsUnlessThatIsPinnedOrTheRowIsAnEarlierStreams() {
        assertThat(plan(Set.of(), row(CHILD, "800", null)).free("me")).containsExactly(CHILD);
        assertThat(plan(Set.of(PARENT), row(CHILD, "800", null)).free("me")).containsExactly(PARENT);

        LeasePlan remade = plan(Set.of(), row(CHILD, "400", null));
        assertThat(remade.free("me")).containsExactly(PARENT);
        assertThat(remade.startMillis(PARENT, 1234)).isZero();
    }
}
