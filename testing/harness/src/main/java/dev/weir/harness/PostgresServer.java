package dev.weir.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** Debian's PostgreSQL on loopback, with a new database. */
public record PostgresServer(RunningProgram program, ScratchDirectory directory, int port)
        implements RestartableServer, AutoCloseable {
    public static final String PASSWORD = "weir-test-password";

    /** Each setting is {@code name=value}. */
    public static PostgresServer start(String... settings) throws IOException, InterruptedException {
        Path bin;
        try (Stream<Path> versions = Files.list(Path.of("/usr/lib/postgresql"))) {
            bin = versions.max(Comparator.naturalOrder()).orElseThrow().resolve("bin");
        }
        ScratchDirectory directory = ScratchDirectory.create();
        Path password = Files.writeString(directory.path().resolve("password"), PASSWORD);
        Program user = Program.of("env", "-C", directory.path().toString());
        if ("root".equals(System.getProperty("user.name"))) {
            // PostgreSQL refuses to run as root.
            Program.of("chown", "-R", "nobody", directory.path().toString())
                    .run()
                    .orThrow();
            user = user.with("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups");
        }
        user.with(
                        bin + "/initdb",
                        "-D",
                        "data",
                        "-U",
                        "postgres",
                        "-E",
                        "UTF8",
                        "--no-locale",
                        "--no-sync",
                        "-A",
                        "scram-sha-256",
                        "--pwfile=" + password)
                .run()
                .orThrow();
        int port = Ports.free();
        Program server = user.with(bin + "/postgres", "-D", "data", "-p", "" + port, "-h", Ports.LOOPBACK, "-k", "");
        for (String setting : settings) {
            server = server.with("-c", setting);
        }
        var started = new PostgresServer(server.start(directory.path().resolve("log")), directory, port);
        started.awaitReady(0);
        return started;
    }

    @Override
    public void restart() throws IOException, InterruptedException {
        int logged = program.log().length();
        program.start();
        awaitReady(logged);
    }

    /** It listens a moment before it admits anybody, and does not start while a child of the server that was killed is left. */
    private void awaitReady(int logged) throws IOException, InterruptedException {
        for (int tries = 0; program.log().indexOf("ready to accept connections", logged) < 0; tries++) {
            if (tries == 2400) {
                throw new IllegalStateException("PostgreSQL did not start:\n" + program.log());
            } else if (!program.isAlive()) {
                program.start();
            }
            Thread.sleep(50);
        }
    }

    /** In the syntax of Go's drivers. */
    public String dsn() {
        return "postgres://postgres:%s@%s:%d/postgres?sslmode=disable".formatted(PASSWORD, Ports.LOOPBACK, port);
    }

    public String jdbcUrl() {
        return "jdbc:postgresql://%s:%d/postgres?user=postgres&password=%s".formatted(Ports.LOOPBACK, port, PASSWORD);
    }

    @Override
    public void close() throws IOException {
        program.close();
        directory.close();
    }
}
