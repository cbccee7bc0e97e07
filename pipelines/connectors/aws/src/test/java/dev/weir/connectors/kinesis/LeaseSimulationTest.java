package dev.weir.connectors.kinesis;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Instances follow their plans in any order, while shards split and merge and instances come and die. */
class LeaseSimulationTest {
    private static final int LEASE_SECONDS = 10;

    private final Map<String, ShardInfo> shards = new TreeMap<>();
    private final Map<String, ShardLease> rows = new TreeMap<>();
    private final List<String> alive = new ArrayList<>();
    private Instant now = Instant.EPOCH.plusSeconds(1000);
    private int instances;
    private int handovers;
    private Random random;

    static LongStream seeds() {
        return LongStream.range(0, 100);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyShardIsReadOnceAfterItsParentsAndTheInstancesEndLevel(long seed) {
        random = new Random(seed);
        IntStream.rangeClosed(0, random.nextInt(8)).forEach(unused -> addShard(List.of()));
        alive.add("i" + instances++);
        for (int step = 0; step < 200; step++) {
            switch (random.nextInt(20)) {
                case 0 -> reshard();
                case 1 -> alive.add("i" + instances++);
                case 2 -> killOne();
                case 3, 4, 5 -> passTime();
                default -> takeTurn(alive.get(random.nextInt(alive.size())));
            }
        }

        runRounds(60);

        assertThat(shards.values()).allMatch(shard -> shard.closed() == isFinished(shard.id()));
        List<String> owners =
                openShards().stream().map(id -> rows.get(id).owner()).toList();
        assertThat(alive).containsAll(owners);
        var held = alive.stream()
                .mapToInt(instance -> Collections.frequency(owners, instance))
                .summaryStatistics();
        assertThat(held.getMax() - held.getMin())
                .as("how uneven the instances are")
                .isLessThan(2);
        int settled = handovers;
        runRounds(5);
        assertThat(handovers).as("handovers once it is level").isEqualTo(settled);
    }

    private void runRounds(int rounds) {
        for (int round = 0; round < rounds; round++) {
            passTime();
            Collections.shuffle(alive, random);
            alive.forEach(this::takeTurn);
        }
    }

    private void addShard(List<String> parents) {
        String id = ShardInfo.idOf("" + shards.size());
        shards.put(id, new ShardInfo(id, parents, false, "" + (100 + shards.size()), BigInteger.ZERO, BigInteger.TEN));
    }

    private List<String> openShards() {
        return shards.values().stream()
                .filter(shard -> !shard.closed())
                .map(ShardInfo::id)
                .collect(Collectors.toCollection(ArrayList::new));
    }

    private void reshard() {
        List<String> open = openShards();
        Collections.shuffle(open, random);
        boolean merges = open.size() > 1 && random.nextBoolean();
        List<String> parents = List.copyOf(open.subList(0, merges ? 2 : 1));
        parents.forEach(id -> shards.compute(
                id,
                (same, shard) -> new ShardInfo(
                        id, shard.parents(), true, shard.firstSequence(), BigInteger.ZERO, BigInteger.TEN)));
        IntStream.range(0, merges ? 1 : 2).forEach(unused -> addShard(parents));
    }

    private void killOne() {
        if (alive.size() > 1) {
            alive.remove(random.nextInt(alive.size()));
        }
    }

    /** Those that live renew their leases. */
    private void passTime() {
        now = now.plusSeconds(4);
        List.copyOf(rows.values()).stream()
                .filter(row -> alive.contains(row.owner()))
                .forEach(row -> write(row.shard(), row.owner(), row.wantedBy(), null));
    }

    private void takeTurn(String me) {
        for (ShardLease row : List.copyOf(rows.values())) {
            ShardInfo shard = shards.get(row.shard());
            if (me.equals(row.owner()) && shard.closed() && random.nextBoolean()) {
                write(shard.id(), null, null, shard.firstSequence());
            } else if (me.equals(row.owner()) && row.wantedBy() != null) {
                handovers++;
                write(shard.id(), row.wantedBy(), null, null);
            }
        }
        LeasePlan plan = new LeasePlan(List.copyOf(shards.values()), Map.copyOf(rows), Set.of(), now);
        for (String id : plan.free(me)) {
            ShardLease row = rows.get(id);
            assertThat(shards.get(id).parents()).as("the parents of " + id).allMatch(this::isFinished);
            assertThat(isFinished(id)).as(id + " is read again").isFalse();
            if (row == null || !me.equals(row.owner())) {
                assertThat(row == null || row.expiry().isBefore(now))
                        .as(id + " has two readers")
                        .isTrue();
                assertThat(plan.startMillis(id, 1234))
                        .isEqualTo(shards.get(id).parents().isEmpty() ? 1234 : 0);
                write(id, me, null, null);
            }
        }
        for (ShardLease row : plan.toAskFor(me)) {
            rows.put(row.key(), new ShardLease(row.key(), row.owner(), row.expiry(), row.mark(), 0L, me, null));
        }
    }

    private boolean isFinished(String id) {
        return rows.containsKey(id) && rows.get(id).finished() != null;
    }

    private void write(String id, String owner, String wantedBy, String finished) {
        rows.put(
                id,
                new ShardLease(
                        id,
                        owner,
                        now.plusSeconds(LEASE_SECONDS),
                        new ShardLease.Mark("999", ""),
                        0L,
                        wantedBy,
                        finished));
    }
}
