package dev.weir.systemtests.tier;

import dev.weir.harness.Program;
import dev.weir.harness.S3Server;
import dev.weir.harness.WeirProcess;
import dev.weir.tier.store.ObjectStore;
import dev.weir.tier.store.S3Store;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Path;
import java.util.Optional;

/** A real S3 server. It breaks by falling silent, which is harder on a client than a refused connection. */
final class S3Fixture implements StoreFixture {
    static final String URL = "s3://tiers/some/prefix";

    private final S3Server server;
    private final ObjectStore store;

    S3Fixture(Path directory) throws IOException, InterruptedException {
        server = S3Server.start(directory);
        try {
            server.createBucket("tiers");
            System.setProperty("aws.accessKeyId", S3Server.ACCESS_KEY);
            System.setProperty("aws.secretAccessKey", S3Server.SECRET_KEY);
            store = S3Store.open(URL.substring("s3://".length()), Optional.of(server.endpoint()), Optional.empty());
        } catch (IOException | RuntimeException failure) {
            close();
            throw failure;
        }
    }

    @Override
    public ObjectStore store() {
        return store;
    }

    @Override
    public Program weir() {
        return server.tiering(WeirProcess.fromClassPath(), URL);
    }

    @Override
    public String breakDown() throws IOException, InterruptedException {
        server.program().pause();
        return "slow";
    }

    @Override
    public void mend() throws IOException, InterruptedException {
        server.program().resume();
    }

    @Override
    public void close() {
        System.clearProperty("aws.accessKeyId");
        System.clearProperty("aws.secretAccessKey");
        server.close();
    }
}
