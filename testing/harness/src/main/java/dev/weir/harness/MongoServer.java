package dev.weir.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** MongoDB on loopback, as {@code scripts/install/mongodb} installs it. It wants a login once its first user is made. */
public record MongoServer(RunningProgram program, int port) implements RestartableServer, AutoCloseable {
    public static MongoServer start(Path directory) throws IOException, InterruptedException {
        int port = Ports.free();
        RunningProgram running = Program.of(
                        Checkout.installed("mongodb").resolve("bin/mongod").toString())
                .with(
                        "--dbpath",
                        Files.createDirectories(directory.resolve("mongodb")).toString())
                .with("--bind_ip", Ports.LOOPBACK, "--port", "" + port, "--nounixsocket", "--auth")
                .with("--wiredTigerCacheSizeGB", "0.5")
                .start(directory.resolve("mongodb.log"));
        return new MongoServer(running.awaitPort(port), port);
    }

    @Override
    public void restart() throws IOException, InterruptedException {
        program.start();
        program.awaitPort(port);
    }

    public String address() {
        return Ports.LOOPBACK + ":" + port;
    }

    @Override
    public void close() {
        program.close();
    }
}
