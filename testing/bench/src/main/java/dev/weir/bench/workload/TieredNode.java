package dev.weir.bench.workload;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Brokers;
import dev.weir.harness.Clients;
import dev.weir.harness.Program;
import dev.weir.harness.S3Server;
import dev.weir.harness.WeirProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** A node in a 256 MB heap, and the S3 server that it tiers to. */
public record TieredNode(BrokerProcess node, S3Server s3, Path directory) implements Brokers {
    static final String BUCKET = "tiers";

    public static TieredNode prepare(Program weir, Path directory) throws IOException, InterruptedException {
        S3Server s3 = S3Server.start(directory, Program.of("nice", "-n", "19"));
        try {
            s3.createBucket(BUCKET);
        } catch (RuntimeException failure) {
            s3.close();
            throw failure;
        }
        return new TieredNode(WeirProcess.serve(s3.tiering(weir, "s3://" + BUCKET), directory), s3, directory);
    }

    @Override
    public List<BrokerProcess> nodes() {
        return List.of(node);
    }

    @Override
    public void start() throws IOException, InterruptedException {
        node.start();
    }

    @Override
    public Clients clients() {
        return node.clients();
    }

    @Override
    public Duration cpuTime() {
        return node.cpuTime();
    }

    @Override
    public String log() throws IOException {
        return node.log();
    }

    @Override
    public void close() {
        node.close();
        s3.close();
    }
}
