package dev.weir.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Debian's NATS, Mosquitto, RabbitMQ or Redis, as {@code scripts/install/messaging} unpacks them. Each listens on loopback only, wants
 * {@link #USER} and {@link #PASSWORD}, and has a port for TLS.
 */
public final class MessagingServer implements RestartableServer, AutoCloseable {
    public static final String USER = "weir";
    public static final String PASSWORD = "s3cret-of-the-server";

    private static final Path ROOT = Checkout.root().resolve("target/messaging");

    private final ScratchDirectory directory;
    private final TlsIdentity identity;
    private final String readyLine;
    private final int port = Ports.free();
    private final Deque<RunningProgram> programs = new ArrayDeque<>();
    private int tlsPort = Ports.free();

    private MessagingServer(String readyLine) throws IOException, InterruptedException {
        if (!Files.isDirectory(ROOT)) {
            throw new IllegalStateException(ROOT + " is missing; run scripts/interop");
        }
        this.directory = ScratchDirectory.create();
        this.identity = TlsIdentity.create(directory.path(), "server");
        this.readyLine = readyLine;
    }

    /** With JetStream. Nobody may use the subjects below {@code forbidden}. */
    public static MessagingServer nats() throws IOException, InterruptedException {
        return nats(
                "authorization {users: [{user: %s, password: '%s', permissions: {publish: {deny: 'forbidden.>'}, subscribe: {deny: 'forbidden.>'}}}]}"
                        .formatted(USER, PASSWORD));
    }

    public static MessagingServer nats(String authorization) throws IOException, InterruptedException {
        MessagingServer server = new MessagingServer("Server is ready");
        server.tlsPort = server.port;
        String config = server.write("nats.conf", """
                listen: 127.0.0.1:%d
                jetstream {store_dir: '%s'}
                tls {cert_file: '%s', key_file: '%s'}
                allow_non_tls: true
                %s
                """.formatted(
                server.port, server.directory(), server.identity.certificate(), server.identity.key(), authorization));
        return server.run(unpacked("usr/sbin/nats-server").with("-c", config));
    }

    /** It writes its sessions to {@code mosquitto.db} on SIGUSR1. */
    public static MessagingServer mosquitto() throws IOException, InterruptedException {
        MessagingServer server = new MessagingServer(" running");
        String passwords = server.directory().resolve("passwords").toString();
        unpacked("usr/bin/mosquitto_passwd")
                .with("-c", "-b", passwords, USER, PASSWORD)
                .run()
                .orThrow();
        String config = server.write("mosquitto.conf", """
                user %s
                password_file %s
                persistence true
                persistence_location %s/
                max_queued_messages 0
                set_tcp_nodelay true
                listener %d 127.0.0.1
                listener %d 127.0.0.1
                certfile %s
                keyfile %s
                """.formatted(
                        System.getProperty("user.name"),
                        passwords,
                        server.directory(),
                        server.port,
                        server.tlsPort,
                        server.identity.certificate(),
                        server.identity.key()));
        return server.run(unpacked("usr/sbin/mosquitto").with("-c", config));
    }

    /** It appends each write to its file before it answers, so a kill loses none. */
    public static MessagingServer redis(String... options) throws IOException, InterruptedException {
        MessagingServer server = new MessagingServer("Ready to accept connections");
        return server.run(unpacked("usr/bin/redis-server")
                .with(server.redisConfig("requirepass " + PASSWORD + "\nuser " + USER + " on >" + PASSWORD
                        + " ~* &* +@all\nappendonly yes\nappendfsync no\nsave ''"))
                .with(options));
    }

    /** It knows the other as {@code main}, and wants no password itself. */
    public static MessagingServer redisSentinel(MessagingServer master) throws IOException, InterruptedException {
        MessagingServer server = new MessagingServer("+monitor");
        return server.run(unpacked("usr/bin/redis-server")
                .with(
                        server.redisConfig("sentinel monitor main 127.0.0.1 " + master.port
                                + " 1\nsentinel auth-pass main " + PASSWORD),
                        "--sentinel"));
    }

    public static MessagingServer rabbitMq() throws IOException, InterruptedException {
        MessagingServer server = new MessagingServer("Server startup complete");
        String config = server.write("rabbitmq.conf", """
                listeners.tcp.1 = 127.0.0.1:%d
                listeners.ssl.1 = 127.0.0.1:%d
                ssl_options.certfile = %s
                ssl_options.keyfile = %s
                default_user = %s
                default_pass = %s
                """.formatted(
                server.port, server.tlsPort, server.identity.certificate(), server.identity.key(), USER, PASSWORD));
        int epmdPort = Ports.free();
        // Erlang would start an epmd of its own, which outlives it.
        server.programs.push(unpacked("usr/bin/epmd")
                .with("-address", Ports.LOOPBACK, "-port", "" + epmdPort)
                .start(server.directory().resolve("epmd.log"))
                .awaitPort(epmdPort));
        String home = server.directory().toString();
        return server.run(unpacked("usr/lib/rabbitmq/bin/rabbitmq-server")
                .withVariable("PATH", ROOT.resolve("usr/lib/erlang/bin") + ":" + System.getenv("PATH"))
                .withVariable("HOME", home)
                .withVariable("ERL_ROOTDIR", ROOT.resolve("usr/lib/erlang").toString())
                .withVariable("ERL_EPMD_ADDRESS", Ports.LOOPBACK)
                .withVariable("ERL_EPMD_PORT", "" + epmdPort)
                .withVariable("ERL_CRASH_DUMP_SECONDS", "0")
                // Its schedulers would otherwise spin on the cores that the tests need.
                .withVariable(
                        "ERL_FLAGS",
                        "-start_epmd false -kernel inet_dist_use_interface {127,0,0,1} +sbwt none +sbwtdcpu none +sbwtdio none")
                // The script then becomes the server, so that signals reach it.
                .withVariable("RUNNING_UNDER_SYSTEMD", "true")
                .withVariable("RABBITMQ_NODENAME", "rabbit@localhost")
                .withVariable("RABBITMQ_DIST_PORT", "" + Ports.free())
                .withVariable("RABBITMQ_CONFIG_FILE", config)
                .withVariable("RABBITMQ_ENABLED_PLUGINS_FILE", server.write("plugins", "[]."))
                .withVariable("RABBITMQ_MNESIA_BASE", home)
                .withVariable("RABBITMQ_LOG_BASE", home)
                .withVariable("RABBITMQ_LOGS", "-"));
    }

    public int port() {
        return port;
    }

    public int tlsPort() {
        return tlsPort;
    }

    public Path certificate() {
        return identity.certificate();
    }

    public Path directory() {
        return directory.path();
    }

    /** With the user and the password. */
    public String url(String scheme) {
        return "%s://%s:%s@%s:%d".formatted(scheme, USER, PASSWORD, Ports.LOOPBACK, port);
    }

    @Override
    public RunningProgram program() {
        return programs.getFirst();
    }

    @Override
    public void restart() throws IOException, InterruptedException {
        int logged = program().log().length();
        program().start();
        awaitReady(logged);
    }

    @Override
    public void close() throws IOException {
        programs.forEach(RunningProgram::close);
        directory.close();
    }

    private static Program unpacked(String path) throws IOException {
        try (Stream<Path> libraries = Files.list(ROOT.resolve("usr/lib"))) {
            return Program.of(ROOT.resolve(path).toString())
                    .withVariable(
                            "LD_LIBRARY_PATH",
                            libraries
                                    .map(Path::toString)
                                    .filter(name -> name.contains("-linux-"))
                                    .collect(Collectors.joining(":")));
        }
    }

    private String redisConfig(String more) throws IOException {
        return write(
                "redis.conf", """
                bind 127.0.0.1
                port %d
                dir %s
                tls-port %d
                tls-cert-file %s
                tls-key-file %s
                tls-auth-clients no
                %s
                """.formatted(port, directory(), tlsPort, identity.certificate(), identity.key(), more));
    }

    private String write(String name, String text) throws IOException {
        return Files.writeString(directory().resolve(name), text).toString();
    }

    private MessagingServer run(Program server) throws IOException, InterruptedException {
        programs.push(server.start(directory().resolve("server.log")));
        awaitReady(0);
        return this;
    }

    private void awaitReady(int logged) throws IOException, InterruptedException {
        long deadlineNanos = System.nanoTime() + RunningProgram.PATIENCE.toNanos();
        while (program().log().indexOf(readyLine, logged) < 0) {
            if (!program().isAlive() || System.nanoTime() - deadlineNanos > 0) {
                throw new IllegalStateException(
                        "The server did not start:\n" + program().log());
            }
            Thread.sleep(20);
        }
        program().awaitPort(port);
    }
}
