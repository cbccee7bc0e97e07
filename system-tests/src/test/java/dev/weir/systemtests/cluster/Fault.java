package dev.weir.systemtests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.WeirCluster;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Something that goes wrong with a cluster, and is put right again. Each leaves every node started and connected. */
enum Fault {
    KILL(4),
    PAUSE(5),
    ISOLATE(5),
    CUT_A_PAIR(3),
    GRACEFUL_RESTART(1),
    LOSE_QUORUM(1),
    KILL_ALL(1),
    REPLACE_A_DISK(1),
    ADD_AND_REMOVE_A_NODE(1);

    private final int weight;

    Fault(int weight) {
        this.weight = weight;
    }

    /** Each kind comes once before any is drawn by weight. */
    static List<Fault> schedule(int length, Random random) {
        List<Fault> schedule = new ArrayList<>(List.of(values()));
        List<Fault> weighted = Stream.of(values())
                .flatMap(fault -> Collections.nCopies(fault.weight, fault).stream())
                .toList();
        while (schedule.size() < length) {
            schedule.add(weighted.get(random.nextInt(weighted.size())));
        }
        Collections.shuffle(schedule, random);
        return schedule;
    }

    /** A fault may be over before anyone notices, or outlast an election. */
    void inflict(WeirCluster cluster, Random random) throws Exception {
        List<Integer> ids = new ArrayList<>(cluster.ids());
        Collections.shuffle(ids, random);
        BrokerProcess victim = cluster.node(ids.get(0));
        int lastingMillis = 200 + random.nextInt(3300);
        switch (this) {
            case KILL -> victim.kill();
            case PAUSE -> victim.pause();
            case ISOLATE -> cluster.isolate(ids.get(0));
            case CUT_A_PAIR -> cluster.cut(ids.get(0), ids.get(1));
            case GRACEFUL_RESTART -> {
                Clusters.awaitHealthy(cluster);
                assertThat(victim.stop()).isZero();
            }
            case LOSE_QUORUM -> {
                victim.kill();
                cluster.isolate(ids.get(1));
            }
            case KILL_ALL -> cluster.nodes().forEach(BrokerProcess::kill);
            case REPLACE_A_DISK -> replaceDisk(cluster, ids.get(0));
            case ADD_AND_REMOVE_A_NODE -> addAndRemove(cluster, ids.get(0));
        }
        Thread.sleep(this == KILL_ALL || this == REPLACE_A_DISK || this == ADD_AND_REMOVE_A_NODE ? 0 : lastingMillis);
        if (this == PAUSE) {
            victim.resume();
        }
        cluster.heal();
        cluster.startAll();
    }

    /** Losing a disk while another node is behind would be two failures at once. */
    private static void replaceDisk(WeirCluster cluster, int id) throws Exception {
        Clusters.awaitHealthy(cluster);
        cluster.loseDisk(id);
        Clusters.command(cluster, "add --replace --no-wait " + cluster.peer(id));
        cluster.startAll();
        Clusters.awaitHealthy(cluster);
    }

    private static void addAndRemove(WeirCluster cluster, int leaver) throws Exception {
        Clusters.awaitHealthy(cluster);
        int id = Collections.max(cluster.ids()) + 1;
        Clusters.command(cluster, "add --no-wait " + cluster.reserve(id));
        cluster.prepare(id).launch();
        Clusters.awaitHealthy(cluster);
        Clusters.command(cluster, "remove " + leaver);
        cluster.forget(leaver);
    }
}
