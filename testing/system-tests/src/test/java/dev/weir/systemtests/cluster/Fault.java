package dev.weir.systemtests.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.FileDamage;
import dev.weir.harness.MachineFaults;
import dev.weir.harness.WeirProcessCluster;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.common.TopicPartition;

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
    ADD_AND_REMOVE_A_NODE(1),
    DAMAGE_A_STOPPED_NODE(5),
    DAMAGE_A_RUNNING_NODE(3),
    HANG_A_DISK(3),
    JUMP_A_CLOCK(2),
    MOVE_PARTITIONS(3),
    KILL_DURING_MOVES(3);

    private static final List<String> FILE_KINDS =
            List.of(".log", ".index", ".checkpoint", ".journal", ".manifest", "/vote", "/node");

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
    void inflict(WeirProcessCluster cluster, Random random) throws Exception {
        List<Integer> ids = new ArrayList<>(cluster.ids());
        Collections.shuffle(ids, random);
        BrokerProcess victim = cluster.node(ids.get(0));
        MachineFaults machine = new MachineFaults(victim);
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
            case DAMAGE_A_STOPPED_NODE, DAMAGE_A_RUNNING_NODE -> damage(cluster, victim, random);
            case MOVE_PARTITIONS -> move(cluster, random);
            case KILL_DURING_MOVES -> {
                move(cluster, random);
                Thread.sleep(random.nextInt(400));
                victim.kill();
            }
            case HANG_A_DISK -> machine.hangDisk();
            case JUMP_A_CLOCK -> machine.shiftClock(Duration.ofDays(random.nextBoolean() ? 365 : -365));
        }
        Thread.sleep(
                switch (this) {
                    case KILL_ALL,
                            REPLACE_A_DISK,
                            ADD_AND_REMOVE_A_NODE,
                            DAMAGE_A_STOPPED_NODE,
                            DAMAGE_A_RUNNING_NODE -> 0;
                    default -> lastingMillis;
                });
        machine.resumeDisk();
        machine.shiftClock(Duration.ZERO);
        if (this == PAUSE) {
            victim.resume();
        }
        cluster.heal();
        cluster.startAll();
    }

    /** Losing a disk while another node is behind would be two failures at once. */
    private static void replaceDisk(WeirProcessCluster cluster, int id) throws Exception {
        Clusters.awaitHealthy(cluster);
        cluster.loseDisk(id);
        Clusters.command(cluster, "add --replace --no-wait " + cluster.peer(id));
        cluster.startAll();
        Clusters.awaitHealthy(cluster);
    }

    /** The cluster is healthy before and after, since damage on two nodes at once may leave a lane no majority. */
    private void damage(WeirProcessCluster cluster, BrokerProcess victim, Random random) throws Exception {
        Clusters.awaitHealthy(cluster);
        if (this == DAMAGE_A_STOPPED_NODE) {
            victim.kill();
        }
        // A running node would find damage to its journal or its vote only at some later start, beside another fault.
        List<String> kinds = new ArrayList<>(this == DAMAGE_A_STOPPED_NODE ? FILE_KINDS : FILE_KINDS.subList(0, 3));
        Collections.shuffle(kinds, random);
        for (String kind : kinds.subList(0, 1 + random.nextInt(3))) {
            List<Path> files = FileDamage.filesIn(victim.directory().resolve("data"), kind);
            try {
                if (!files.isEmpty()) {
                    System.out.println("  " + FileDamage.inflictOn(files.get(random.nextInt(files.size())), random));
                }
            } catch (NoSuchFileException deletedMeanwhile) {
                System.out.println("  " + deletedMeanwhile.getFile() + " went by itself");
            }
        }
        cluster.startAll();
        Thread.sleep(this == DAMAGE_A_RUNNING_NODE ? 3000 : 0);
        Clusters.awaitHealthy(cluster);
    }

    /** It does not wait for the moves, so the next fault may meet them too. */
    private static void move(WeirProcessCluster cluster, Random random) throws Exception {
        Clusters.awaitHealthy(cluster);
        Map<TopicPartition, Optional<NewPartitionReassignment>> moves = new HashMap<>();
        for (TopicPartition partition : Stream.concat(
                        Workload.partitions().stream(), Stream.of(CompactedWorkload.PARTITION))
                .toList()) {
            List<Integer> nodes = new ArrayList<>(cluster.ids());
            Collections.rotate(nodes, random.nextInt(nodes.size()));
            moves.put(partition, Optional.of(new NewPartitionReassignment(nodes)));
        }
        try (Admin admin = cluster.clients().admin()) {
            admin.alterPartitionReassignments(moves).all().get();
        }
    }

    private static void addAndRemove(WeirProcessCluster cluster, int leaver) throws Exception {
        Clusters.awaitHealthy(cluster);
        int id = Collections.max(cluster.ids()) + 1;
        Clusters.command(cluster, "add --no-wait " + cluster.reserve(id));
        cluster.prepare(id).launch();
        Clusters.awaitHealthy(cluster);
        Clusters.command(cluster, "remove " + leaver);
        cluster.forget(leaver);
    }
}
