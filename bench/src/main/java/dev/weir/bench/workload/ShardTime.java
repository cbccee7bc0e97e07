package dev.weir.bench.workload;

import dev.weir.bench.report.Figures;
import dev.weir.bench.report.Reading;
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
    private final List<Path> shards = new ArrayList<>();
    private final Map<String, List<Long>> nanosByMeasure = new LinkedHashMap<>();

    interface Call {
        void run() throws IOException, InterruptedException, ExecutionException;
    }

    ShardTime(BrokerProcess broker) throws IOException {
        try (Stream<Path> threads = Files.list(Path.of("/proc", Long.toString(broker.pid()), "task"))) {
            for (Path thread : threads.toList()) {
                if (nameOf(thread).startsWith("weir-shard")) {
                    shards.add(thread.resolve("schedstat"));
                }
            }
        }
        if (shards.isEmpty()) {
            throw new IllegalStateException("The node has no thread named weir-shard");
        }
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

    private long counted() throws IOException {
        long nanos = 0;
        for (Path shard : shards) {
            nanos += Long.parseLong(Files.readString(shard).split(" ", 2)[0]);
        }
        return nanos;
    }

    /** The median of each measure's runs. */
    List<Reading> readings() {
        return nanosByMeasure.entrySet().stream()
                .map(runs -> new Reading(
                        runs.getKey() + ", us",
                        Figures.percentile(
                                        runs.getValue().stream()
                                                .mapToLong(Long::longValue)
                                                .toArray(),
                                        50)
                                / 1e3))
                .toList();
    }
}
