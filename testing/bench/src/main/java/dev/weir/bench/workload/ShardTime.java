package dev.weir.bench.workload;

import dev.weir.bench.report.Measurement;
import dev.weir.bench.report.Statistics;
import dev.weir.harness.BrokerProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;

/** The CPU time that calls cost a node's shards. Unlike their duration, it leaves out the disk, the client and other processes. */
final class ShardTime {
    private final Path threads;
    private final Map<String, List<Long>> nanosByMeasure = new LinkedHashMap<>();

    interface Call {
        void run() throws IOException, InterruptedException, ExecutionException;
    }

    ShardTime(BrokerProcess broker) {
        threads = Path.of("/proc", Long.toString(broker.pid()), "task");
    }

    private static String nameOf(Path thread) throws IOException {
        try {
            return Files.readString(thread.resolve("comm"));
        } catch (NoSuchFileException ended) {
            return "";
        }
    }

    void measure(String name, int items, Call call) throws IOException, InterruptedException, ExecutionException {
        long before = nanos();
        call.run();
        nanosByMeasure.computeIfAbsent(name, unused -> new ArrayList<>()).add((nanos() - before) / items);
    }

    /** The kernel adds a thread's time when it goes to sleep, which may be after its reply has come. */
    private long nanos() throws IOException, InterruptedException {
        long last = -1;
        for (long now = counted(); now != last; now = counted()) {
            last = now;
            Thread.sleep(5);
        }
        return last;
    }

    /** Looks for the shards each time, since a shard's thread starts with its first task. */
    private long counted() throws IOException {
        long nanos = 0;
        try (Stream<Path> all = Files.list(threads)) {
            for (Path thread : all.toList()) {
                if (nameOf(thread).startsWith("weir-shard")) {
                    nanos += Long.parseLong(
                            Files.readString(thread.resolve("schedstat")).split(" ", 2)[0]);
                }
            }
        }
        if (nanos == 0) {
            throw new IllegalStateException("The node has no thread named weir-shard");
        }
        return nanos;
    }

    /** The median of each measure's runs. */
    List<Measurement> readings() {
        return nanosByMeasure.entrySet().stream()
                .map(runs -> new Measurement(
                        runs.getKey() + ", us",
                        Statistics.percentile(
                                        runs.getValue().stream()
                                                .mapToLong(Long::longValue)
                                                .toArray(),
                                        50)
                                / 1e3))
                .toList();
    }
}
