package dev.weir.systemtests.stored;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.WeirProcess;
import dev.weir.harness.WeirProcessCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Three processes on a directory that holds {@code node1} to {@code node3}, on fresh ports. None is started. */
final class Cluster implements AutoCloseable {
    static final List<Integer> IDS = List.of(1, 2, 3);

    final WeirProcessCluster processes;

    /** Clients begin here, and find the others. */
    final Node first;

    Cluster(Path directory, String... settings) throws IOException {
        Stream<String> all = Stream.concat(Stream.of("shards=1", "rack=rack{id}"), Stream.of(settings));
        processes = WeirProcessCluster.of(WeirProcess.fromClassPath(), directory, IDS.size(), Node.optionsWith(all));
        first = new Node(processes.node(1));
    }

    List<Path> directories() {
        return IDS.stream().map(processes::directoryOf).toList();
    }

    /** Starts those that are not running, and waits until every replica is in sync. */
    void startAll() throws IOException {
        processes.startAll();
        first.json("cluster status --wait-healthy --max-wait 120");
    }

    JsonNode status() throws IOException {
        return first.json("cluster status");
    }

    /** By SIGKILL. */
    @Override
    public void close() throws IOException {
        processes.nodes().forEach(BrokerProcess::kill);
        first.close();
        processes.close();
    }
}
