package dev.weir.broker.group;

import static dev.weir.broker.group.GroupRequests.TOPIC;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.fail;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Threads come and go, and no task is ever active in two of them, nor twice in one process. */
class StreamsSimulationTest {
    private static final int PARTITIONS = 5;
    private static final int PROCESSES = 3;
    private static final int THREADS = 5;

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void throughLostRepliesRestartsAndChangesOfLeader(boolean faults) {
        for (long seed = 0; seed < Integer.getInteger("seeds", 15); seed++) {
            try {
                new Run(seed, faults).play();
            } catch (AssertionError | RuntimeException failure) {
                throw new AssertionError("seed " + seed + ": " + failure.getMessage(), failure);
            }
        }
    }

    private static final class Run {
        final GroupRig rig;
        final Random random;
        final boolean faults;
        final List<ModelStreamThread> threads = new ArrayList<>();
        int started;

        Run(long seed, boolean faults) {
            this.faults = faults;
            rig = new GroupRig(new SplittableRandom(seed).nextLong(), 0);
            random = rig.sim.random();
            rig.catalog.create(TOPIC, PARTITIONS);
        }

        void play() {
            for (int place = 0; place < THREADS; place++) {
                start("process" + place % PROCESSES, random.nextInt(3) == 0 ? "instance" + place : null);
                run(random.nextInt(30), faults);
            }
            for (int round = 0; round < 3; round++) {
                int standbys = random.nextInt(PROCESSES);
                rig.groupSettings.put("streams.num.standby.replicas", Integer.toString(standbys));
                for (int restarts = random.nextInt(5); restarts > 0; restarts--) {
                    ModelStreamThread old = threads.remove(random.nextInt(THREADS));
                    old.close();
                    run(random.nextInt(60), faults);
                    start(old.processId, old.instanceId);
                    run(random.nextInt(60), faults);
                }
                settleWith(standbys);
            }
            if (!faults) {
                assertThat(threads)
                        .as("threads that lost their tasks with no chance to commit")
                        .allMatch(thread -> thread.fencings == 0);
            }
        }

        void start(String processId, String instanceId) {
            threads.add(new ModelStreamThread(rig, "member" + started++, processId, instanceId));
        }

        void run(int steps, boolean disturbed) {
            for (int step = 0; step < steps; step++) {
                ModelStreamThread thread = threads.get(random.nextInt(threads.size()));
                switch (disturbed ? random.nextInt(60) : -1) {
                    case 0 -> {
                        rig.restart();
                        threads.forEach(ModelStreamThread::loseConnection);
                    }
                    case 1 -> changeLeader(thread);
                    case 2, 3, 4 -> {
                        rig.sim.settle();
                        thread.loseConnection();
                    }
                    default -> thread.act();
                }
                for (int left = random.nextInt(6); left > 0; left--) {
                    rig.sim.step();
                }
                if (random.nextInt(8) == 0) {
                    rig.sim.advance(200);
                }
                assertThat(all(each -> each.active.stream())).as("active tasks").doesNotHaveDuplicates();
                assertThat(all(each -> Stream.concat(each.active.stream(), each.standby.stream())
                                .map(task -> each.processId + "/" + task)))
                        .as("state directories in use")
                        .doesNotHaveDuplicates();
            }
        }

        /** The old leader is still answering, and has writes in flight of which the new one gets only some. */
        void changeLeader(ModelStreamThread sender) {
            rig.table.hold();
            sender.act();
            rig.sim.settle();
            rig.sim.on(rig.table.loop(), () -> rig.groups.resign(GroupRig.LANE));
            threads.forEach(ModelStreamThread::act);
            rig.sim.settle();
            threads.forEach(ModelStreamThread::act);
            rig.restart();
            threads.forEach(ModelStreamThread::loseConnection);
        }

        List<String> all(Function<ModelStreamThread, Stream<String>> tasks) {
            return threads.stream().flatMap(tasks).toList();
        }

        /** A member that left while it could not be heard takes a session to go. */
        void settleWith(int standbys) {
            for (int round = 0; round < 100; round++) {
                run(60, false);
                if (threads.stream().allMatch(thread -> thread.active.size() == 2 * PARTITIONS / THREADS)
                        && all(thread -> thread.standby.stream()).size() == standbys * PARTITIONS
                        && StreamsGroupTest.describe(rig).groupState().equals("Stable")) {
                    return;
                }
            }
            fail(
                    "The threads run %s in %s",
                    all(thread -> Stream.of(thread.active + "+" + thread.standby)), StreamsGroupTest.describe(rig));
        }
    }
}
