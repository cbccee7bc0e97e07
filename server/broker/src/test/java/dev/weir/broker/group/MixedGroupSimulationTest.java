package dev.weir.broker.group;

import static dev.weir.broker.group.GroupRequests.GROUP;
import static dev.weir.broker.group.GroupRequests.TOPIC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import dev.weir.broker.group.ModelConsumer.Protocol;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A service changes its protocol by a rolling restart, and back again, and no partition is ever read by two of its members. */
class MixedGroupSimulationTest {
    private static final int PARTITIONS = 7;
    private static final int MEMBERS = 3;

    @ParameterizedTest
    @CsvSource({"EAGER,false", "EAGER,true", "COOPERATIVE,false", "COOPERATIVE,true"})
    void throughLostRepliesAndRestartsOfTheCoordinator(Protocol classic, boolean faults) {
        for (long seed = 0; seed < Integer.getInteger("seeds", 25); seed++) {
            try {
                new Run(seed, faults).play(classic);
            } catch (AssertionError | RuntimeException failure) {
                throw new AssertionError("seed " + seed + ": " + failure.getMessage(), failure);
            }
        }
    }

    private static final class Run {
        final GroupRig rig;
        final Random random;
        final boolean faults;
        final List<ModelConsumer> members = new ArrayList<>();

        Run(long seed, boolean faults) {
            this.faults = faults;
            rig = new GroupRig(new SplittableRandom(seed).nextLong(), 0);
            random = rig.sim.random();
            rig.catalog.create(TOPIC, PARTITIONS);
        }

        void play(Protocol classic) {
            for (int place = 0; place < MEMBERS; place++) {
                members.add(new ModelConsumer(rig, classic, random.nextInt(3) == 0 ? "instance" + place : null));
            }
            settleAs("classic");
            rollTo(Protocol.CONSUMER);
            settleAs("consumer");
            rollTo(classic);
            settleAs("classic");
            // Rolled back after its first instance.
            restart(0, Protocol.CONSUMER);
            settleAs("consumer");
            restart(0, classic);
            settleAs("classic");
        }

        void rollTo(Protocol protocol) {
            IntStream.range(0, MEMBERS).forEach(place -> restart(place, protocol));
        }

        void restart(int place, Protocol protocol) {
            ModelConsumer old = members.remove(place);
            old.close();
            if (!faults) {
                assertThat(old.losses)
                        .as("partitions that were taken with no chance to commit")
                        .isZero();
            }
            run(random.nextInt(40), faults);
            members.add(place, new ModelConsumer(rig, protocol, old.instanceId));
            run(random.nextInt(120), faults);
        }

        void run(int steps, boolean disturbed) {
            for (int step = 0; step < steps; step++) {
                ModelConsumer member = members.get(random.nextInt(members.size()));
                switch (disturbed ? random.nextInt(60) : -1) {
                    case 0 -> {
                        rig.restart();
                        members.forEach(ModelConsumer::loseConnection);
                    }
                    case 1, 2 -> {
                        rig.sim.settle();
                        member.loseConnection();
                    }
                    default -> member.act();
                }
                for (int left = random.nextInt(6); left > 0; left--) {
                    rig.sim.step();
                }
                if (random.nextInt(4) == 0) {
                    rig.sim.advance(200);
                }
                assertThat(allRead()).doesNotHaveDuplicates();
            }
        }

        List<Integer> allRead() {
            return members.stream().flatMap(member -> member.reading.stream()).toList();
        }

        /** A member that left while it could not be heard takes a session to go. */
        void settleAs(String groupType) {
            for (int round = 0; round < 60; round++) {
                run(50, false);
                if (state().equals(groupType + " Stable")
                        && allRead().size() == PARTITIONS
                        && members.stream().allMatch(member -> member.reading.size() >= PARTITIONS / MEMBERS)) {
                    return;
                }
            }
            fail(
                    "The group is %s, and its members read %s",
                    state(),
                    members.stream()
                            .map(member -> member.protocol + " " + member.reading)
                            .toList());
        }

        String state() {
            List<String> found = new ArrayList<>();
            rig.groups.router.submit(
                    GROUP,
                    error -> fail(error.name()),
                    group -> GroupResult.respond(
                            found::add,
                            group.members().groupType() + " " + group.members().stateName()));
            rig.sim.settle();
            return found.get(0);
        }
    }
}
