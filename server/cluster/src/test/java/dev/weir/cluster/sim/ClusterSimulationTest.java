package dev.weir.cluster.sim;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Real cluster members over a simulated network, clock and Raft, held to every {@link Invariant}. {@code -Dseeds=500} makes a
 * longer run, and {@code -Dseed=N} begins at another seed. A new operation is a method of {@link Operator} and a
 * {@link Scenario}; a new fault is a method of {@link FaultInjector}.
 */
class ClusterSimulationTest {
    private static final long FIRST_SEED = Long.getLong("seed", 0);
    private static final int SEEDS = Integer.getInteger("seeds", 2);

    @TempDir
    Path directory;

    @ParameterizedTest
    @EnumSource
    void aChangeLosesNothingAndIsCarriedOutThroughFaults(Scenario scenario) throws IOException {
        for (long seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
            run(scenario, seed);
        }
    }

    /** Each found a fault, and fails if its fix is taken out. A change of timing gives a seed another run, so check that anew then. */
    @ParameterizedTest(name = "{2}")
    @CsvSource({
        "LOSS_WHILE_GROWING, 4, a newcomer with an empty log refused the pre-vote that the lane needed",
        "LOSS_WHILE_GROWING, 24, a lane that lost a voter while it was being founded never had a leader again",
        "SHRINK_WHILE_GROWING, 44, a lane whose founder was removed had two founders",
        "SHRINK_WHILE_GROWING, 147, nodes acted on reports from before the layout changed",
        "SHRINK_WHILE_GROWING, 71, a node that was down was removed with the only copy of a lane",
        "REPLACE, 318, a late report of a lost node undid its replacement",
        "MIXED, 369, a node that had left every lane was still waited for",
    })
    void aFaultThatWasFoundStaysFixed(Scenario scenario, long seed, String fault) throws IOException {
        run(scenario, seed);
    }

    @Test
    void aSeedReplaysIdentically() throws IOException {
        assertThat(run(Scenario.MIXED, 1)).isEqualTo(run(Scenario.MIXED, 1)).isNotEqualTo(run(Scenario.MIXED, 2));
    }

    /** Returns the run's fingerprint. */
    long run(Scenario scenario, long seed) throws IOException {
        // Random's first numbers are much alike for seeds that are close.
        try (SimCluster cluster =
                new SimCluster(new SplittableRandom(seed ^ scenario.name().hashCode()).nextLong(), directory)) {
            try {
                Workload workload = new Workload(cluster);
                Operator operator = new Operator(cluster, new FaultInjector(cluster));
                operator.found(cluster.random.nextInt(3, 5));
                operator.createTopic(1);
                List<Ledger> ledgers = new ArrayList<>();
                for (Ledger.Kind kind :
                        scenario.name().startsWith("MOVE") ? List.of(Ledger.Kind.values()) : List.<Ledger.Kind>of()) {
                    operator.createTopic(kind.name(), 1, 3);
                    ledgers.add(new Ledger(cluster, kind));
                }
                for (int left = scenario.operations; left > 0; left--) {
                    cluster.runFor(cluster.random.nextInt(cluster.random.nextBoolean() ? 100 : 3000));
                    cluster.anyOf(scenario.choices).carryOut(operator);
                }
                cluster.runFor(3000);
                operator.awaitConvergence();
                ledgers.forEach(Ledger::finishAndCheck);
                assertThat(workload.acknowledged()).as("acknowledged writes").isPositive();
                return cluster.trace.fingerprint();
            } catch (AssertionError | RuntimeException failure) {
                throw new AssertionError(
                        "%s fails with -Dseed=%d: %s%n%s".formatted(scenario, seed, failure, cluster.describe()),
                        failure);
            }
        }
    }

    enum Scenario {
        ADD(2, List.of(Operator::add)),
        REMOVE(1, List.of(Operator::remove)),
        REMOVE_LOST(1, List.of(Operator::removeLost)),
        REPLACE(2, List.of(Operator::replace)),
        LOSE_MAJORITY(2, List.of(Operator::loseMajority)),
        MOVE(12, List.of(Operator::reassign, Operator::reassign, Operator::reassign, Operator::rebalance)),
        MOVE_WHILE_NODES_CHANGE(
                7,
                List.of(
                        Operator::reassign,
                        Operator::reassign,
                        Operator::reassign,
                        Operator::add,
                        Operator::remove,
                        Operator::replace)),
        SHRINK_WHILE_GROWING(1, List.of(operator -> {
            operator.beginToGrow();
            operator.remove();
        })),
        LOSS_WHILE_GROWING(
                1,
                List.of(
                        operator -> {
                            operator.beginToGrow();
                            operator.removeLost();
                        },
                        operator -> {
                            operator.beginToGrow();
                            operator.replace();
                        })),
        MIXED(
                5,
                List.of(
                        Operator::add,
                        Operator::remove,
                        Operator::removeLost,
                        Operator::replace,
                        Operator::reassign,
                        operator -> operator.createTopic(1)));

        final int operations;

        @SuppressWarnings("ImmutableEnumChecker") // Method references in a list that cannot change.
        final List<Operation> choices;

        Scenario(int operations, List<Operation> choices) {
            this.operations = operations;
            this.choices = choices;
        }
    }

    interface Operation {
        void carryOut(Operator operator) throws IOException;
    }
}
