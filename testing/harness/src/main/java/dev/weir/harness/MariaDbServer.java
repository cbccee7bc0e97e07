package dev.weir.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Debian's MariaDB on loopback, with a new database and a user who owns it. */
public record MariaDbServer(RunningProgram program, ScratchDirectory directory, int port)
        implements RestartableServer, AutoCloseable {
    /** With the characters that a dsn uses for itself. */
    public static final String PASSWORD = "weir@test/pass:word";

    public static MariaDbServer start() throws IOException, InterruptedException {
        ScratchDirectory directory = ScratchDirectory.create();
        String[] shared = {
            "--no-defaults",
            "--datadir=" + directory.path().resolve("data"),
            "--user=" + System.getProperty("user.name"),
            "--innodb-log-file-size=32M",
            "--skip-name-resolve"
        };
        Program.of("mariadb-install-db")
                .with(shared)
                .with("--skip-test-db")
                .run()
                .orThrow();
        Path setUp = Files.writeString(directory.path().resolve("init.sql"), """
                CREATE DATABASE IF NOT EXISTS weir CHARACTER SET utf8mb4;
                GRANT ALL ON weir.* TO weir@'%%' IDENTIFIED BY '%s';
                """.formatted(PASSWORD));
        int port = Ports.free();
        RunningProgram running = Program.of("/usr/sbin/mariadbd")
                .with(shared)
                .with("--bind-address=" + Ports.LOOPBACK, "--port=" + port, "--init-file=" + setUp)
                .with("--socket=" + directory.path().resolve("socket"))
                .start(directory.path().resolve("log"));
        // A client that connects before the server is ready waits for its greeting.
        return new MariaDbServer(running.awaitPort(port), directory, port);
    }

    @Override
    public void restart() throws IOException, InterruptedException {
        program.start();
        program.awaitPort(port);
    }

    /** In the syntax of Go's driver. */
    public String dsn() {
        return "weir:%s@tcp(%s:%d)/weir".formatted(PASSWORD, Ports.LOOPBACK, port);
    }

    public String jdbcUrl() {
        return "jdbc:mariadb://%s:%d/weir?allowMultiQueries=true&user=weir&password=%s"
                .formatted(Ports.LOOPBACK, port, PASSWORD);
    }

    @Override
    public void close() throws IOException {
        program.close();
        directory.close();
    }
}
