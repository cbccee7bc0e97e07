package dev.weir.connectors.nats;

import static java.util.Objects.requireNonNullElse;

import dev.weir.connectors.messaging.PipelinedWrites;
import dev.weir.connectors.messaging.ServerUrl;
import dev.weir.connectors.tls.TlsBlock;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Secret;
import io.nats.client.Connection;
import io.nats.client.ErrorListener;
import io.nats.client.Nats;
import io.nats.client.Options;
import io.nats.client.impl.Headers;
import io.nats.client.impl.NoOpStatistics;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** One connection. It does not reconnect by itself, since the client would then hide an outage, and drop what it had been given. */
final class NatsSession implements AutoCloseable {
    private static final Duration CONNECT_TIME = Duration.ofSeconds(5);
    private static final Duration PING_INTERVAL = Duration.ofSeconds(20);
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(1);
    private static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    /** What the client's threads report, and the one place where its reader can be held back. */
    private static final class Observer extends NoOpStatistics implements ErrorListener {
        final AtomicLong errors = new AtomicLong();
        final CompletableFuture<Exception> failure = new CompletableFuture<>();
        volatile BooleanSupplier isFull = () -> false;

        /** The client would drop what finds no room. Left in the socket, it has the server slow the publishers instead. */
        @Override
        public void registerRead(long bytes) {
            for (long nanos = PAUSE_NANOS;
                    isFull.getAsBoolean() && !Thread.currentThread().isInterrupted();
                    nanos = Math.min(2 * nanos, LONGEST_PAUSE_NANOS)) {
                LockSupport.parkNanos(nanos);
            }
        }

        @Override
        public void incrementErrCount() {
            errors.incrementAndGet();
        }

        @Override
        public void errorOccurred(Connection connection, String error) {
            // A refused login would otherwise be reported as the timeout that follows it.
            if (connection.getStatus() != Connection.Status.CONNECTED) {
                failure.complete(new IOException(error));
            }
        }

        @Override
        public void exceptionOccurred(Connection connection, Exception exception) {
            failure.complete(exception);
        }
    }

    final Connection connection;

    private final ServerUrl url;
    private final Observer observer = new Observer();
    private long errorsSeen;

    private NatsSession(ServerUrl url, Config config, Context context) throws IOException, InterruptedException {
        this.url = url;
        Options.Builder options = Options.builder()
                .server("nats://" + url)
                // The other modes check a certificate against the address, and not against the name.
                .hostnameResolveMode(Options.HostnameResolveMode.HappyEyeballs)
                .connectionName(context.logger().getName())
                .dataPortType(HeaderEscapingPort.class.getName())
                .noReconnect()
                .reportNoResponders()
                .supportUTF8Subjects()
                .connectionTimeout(CONNECT_TIME)
                .pingInterval(PING_INTERVAL)
                .statisticsCollector(observer)
                .errorListener(observer);
        TlsBlock tls = config.get(TlsBlock.FIELD);
        if (tls.isEnabled() || url.scheme().equals("tls") || config.get(NatsFields.TLS_FIRST)) {
            options.sslContext(tls.context());
        }
        if (config.get(NatsFields.TLS_FIRST)) {
            options.tlsFirst();
        }
        logIn(options, url, config.get(NatsFields.AUTH));
        try {
            this.connection = Nats.connect(options.build());
        } catch (IOException e) {
            // The exception only says that it failed. Why it did arrives on another thread.
            Exception cause = observer.failure
                    .completeOnTimeout(e, 200, TimeUnit.MILLISECONDS)
                    .join();
            throw new IOException(cause.getMessage(), cause);
        }
    }

    static NatsSession open(Config config, Context context) throws ConnectException, InterruptedException {
        return ServerUrl.dialFirst(config.get(NatsFields.URLS), context, url -> new NatsSession(url, config, context));
    }

    /** The first value of each header, after the metadata that is there. */
    static Message messageOf(io.nats.client.Message received, Map<String, Object> metadata) {
        Headers headers = received.getHeaders();
        if (headers != null && headers.containsKey(HeaderEscapingPort.MARK)) {
            headers.forEach((name, values) ->
                    metadata.put(HeaderEscapingPort.unescape(name), HeaderEscapingPort.unescape(values.get(0))));
            metadata.remove(HeaderEscapingPort.MARK);
        } else if (headers != null) {
            headers.forEach((name, values) -> metadata.put(name, values.get(0)));
        }
        return Message.of(requireNonNullElse(received.getData(), new byte[0]), metadata);
    }

    /** The socket is not read while this is true. */
    void pauseWhile(BooleanSupplier isFull) {
        observer.isFull = isFull;
    }

    boolean isOpen() {
        return connection.getStatus() == Connection.Status.CONNECTED;
    }

    void checkOpen() throws IOException {
        if (!isOpen()) {
            check();
        }
    }

    /** Throws if the connection is lost, or the server has sent an error since the last call, as it does for a forbidden subject. */
    synchronized void check() throws IOException {
        long errors = observer.errors.get();
        String error = errors > errorsSeen ? connection.getLastError() : null;
        errorsSeen = errors;
        if (!isOpen()) {
            throw PipelinedWrites.lost(
                    url,
                    error == null ? observer.failure.getNow(new IOException("it was closed")) : new IOException(error));
        } else if (error != null) {
            throw new IOException(url + " says: " + error);
        }
    }

    /** Returns once the server has dealt with all that was sent. */
    void flush(Duration timeout) throws IOException, InterruptedException {
        try {
            connection.flush(timeout);
        } catch (TimeoutException e) {
            check();
            throw PipelinedWrites.lost(url, new IOException("it did not answer in " + timeout.toSeconds() + " s"));
        }
        // On a connection that is lost, the client's flush succeeds.
        check();
    }

    @Override
    public void close() {
        pauseWhile(() -> false);
        boolean interrupted = Thread.interrupted();
        try {
            connection.close();
        } catch (InterruptedException e) {
            interrupted = true;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private static void logIn(Options.Builder options, ServerUrl url, Config auth) throws IOException {
        Optional<String> file = auth.get(NatsFields.CREDENTIALS_FILE);
        Optional<String> seedFile = auth.get(NatsFields.NKEY_FILE);
        Optional<Secret> seed = auth.get(NatsFields.NKEY).or(() -> auth.get(NatsFields.JWT_SEED));
        if (file.isPresent()) {
            options.authHandler(Nats.staticCredentials(Files.readAllBytes(existing(file.get()))));
        } else if (seedFile.isPresent()) {
            options.authHandler(Nats.credentials(null, existing(seedFile.get()).toString()));
        } else if (seed.isPresent()) {
            options.authHandler(Nats.staticCredentials(
                    auth.get(NatsFields.JWT).map(NatsSession::charsOf).orElse(null), charsOf(seed.get())));
        } else if (url.password().isPresent()) {
            options.userInfo(url.user().orElse(""), url.password().get());
        } else if (auth.get(NatsFields.USER).isPresent()) {
            options.userInfo(
                    auth.get(NatsFields.USER).get(),
                    auth.get(NatsFields.PASSWORD).map(Secret::reveal).orElse(""));
        } else {
            url.user()
                    .or(() -> auth.get(NatsFields.TOKEN).map(Secret::reveal))
                    .ifPresent(token -> options.token(token.toCharArray()));
        }
    }

    private static char[] charsOf(Secret secret) {
        return secret.reveal().strip().toCharArray();
    }

    private static Path existing(String name) throws IOException {
        Path file = name.startsWith("~/") ? Path.of(System.getProperty("user.home"), name.substring(2)) : Path.of(name);
        if (!Files.isReadable(file)) {
            throw new IOException("the file " + file + " is missing or cannot be read");
        }
        return file;
    }
}
