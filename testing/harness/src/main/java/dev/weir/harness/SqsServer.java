package dev.weir.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** ElasticMQ on loopback, from the libraries that {@code testing/harness/elasticmq} fetches. It checks no credentials. */
public record SqsServer(RunningProgram program, int port) implements RestartableServer, AutoCloseable {
    private static final String SETTINGS = """
            node-address { host = "%1$s", port = %2$d }
            rest-sqs { bind-hostname = "%1$s", bind-port = %2$d }
            rest-stats.enabled = false
            messages-storage { enabled = true, uri = "jdbc:h2:%3$s;WRITE_DELAY=0" }
            """;
    private static final String STARTED = "started in";

    public static SqsServer start(Path directory) throws IOException, InterruptedException {
        int port = Ports.free();
        Path settings = Files.writeString(
                directory.resolve("elasticmq.conf"),
                SETTINGS.formatted(Ports.LOOPBACK, port, directory.resolve("elasticmq")));
        SqsServer server = new SqsServer(
                Program.of(
                                Checkout.java(),
                                "-Xmx768m",
                                "-XX:+UseSerialGC",
                                "-XX:TieredStopAtLevel=1",
                                "-Dconfig.file=" + settings)
                        .with("-cp", Checkout.classPathOf("elasticmq"), "org.elasticmq.server.Main")
                        .start(directory.resolve("elasticmq.log")),
                port);
        server.awaitQueues(0);
        return server;
    }

    @Override
    public void restart() throws IOException, InterruptedException {
        int logged = program.log().length();
        program.start();
        awaitQueues(logged);
    }

    public String endpoint() {
        return "http://" + Ports.LOOPBACK + ":" + port;
    }

    @Override
    public void close() {
        program.close();
    }

    /** It opens its port before it has restored them. */
    private void awaitQueues(int logged) throws IOException, InterruptedException {
        program.awaitPort(port);
        long deadlineNanos = System.nanoTime() + RunningProgram.PATIENCE.toNanos();
        while (program.log().indexOf(STARTED, logged) < 0) {
            if (System.nanoTime() - deadlineNanos > 0) {
                throw new IllegalStateException("ElasticMQ did not start:\n" + program.log());
            }
            Thread.sleep(20);
        }
    }
}
