package dev.weir.broker.tls;

import static java.util.Objects.requireNonNullElse;

import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.handler.ssl.SslProvider;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A Netty {@link SslContext} that follows its PEM files. A thread of its own reads them every second, so no event loop
 * does. Files that cannot be used leave the last good context in place. Open connections keep the one they began with.
 */
public final class PemContext implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PemContext.class);

    private interface Side {
        SslContextBuilder builder(PrivateKey key, List<X509Certificate> chain);
    }

    private final Side side;
    private final ScheduledExecutorService watcher;
    private volatile SslContext current;
    private PemContents loaded;
    private String lastComplaint = "";

    @SuppressWarnings("FutureReturnValueIgnored") // The task handles its failures, and ends with the watcher.
    private PemContext(PemFiles files, Side side) throws IOException {
        this.side = side;
        loaded = PemContents.read(files);
        current = build(loaded, side);
        watcher = Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("weir-tls", true));
        watcher.scheduleWithFixedDelay(this::reload, 1, 1, TimeUnit.SECONDS);
    }

    /** The exception's message names the file at fault. */
    public static PemContext forServer(PemFiles files, ClientAuth clientAuth) throws IOException {
        return new PemContext(
                files, (key, chain) -> SslContextBuilder.forServer(key, chain).clientAuth(clientAuth));
    }

    /** The same on the JDK's engine, since Jetty does not release the native one. */
    public static PemContext forHttpServer(PemFiles files, ClientAuth clientAuth) throws IOException {
        return new PemContext(
                files,
                (key, chain) -> SslContextBuilder.forServer(key, chain)
                        .clientAuth(clientAuth)
                        .sslProvider(SslProvider.JDK));
    }

    /** For a client that shows its certificate. It checks the server's name if its handler is given one. */
    public static PemContext forClient(PemFiles files) throws IOException {
        return new PemContext(
                files, (key, chain) -> SslContextBuilder.forClient().keyManager(key, chain));
    }

    /** Ask again for each connection. Callable from any thread. */
    public SslContext current() {
        return current;
    }

    private static SslContext build(PemContents contents, Side side) throws IOException {
        SslContextBuilder builder =
                side.builder(contents.key(), contents.chain()).protocols("TLSv1.3", "TLSv1.2");
        List<X509Certificate> trusted = contents.trusted();
        try {
            return (trusted == null ? builder : builder.trustManager(trusted)).build();
        } catch (SSLException | IllegalArgumentException e) {
            throw new IOException(
                    contents.files().certificate() + " cannot be used: "
                            + requireNonNullElse(e.getCause(), e).getMessage(),
                    e);
        }
    }

    private void reload() {
        try {
            PemContents contents = PemContents.read(loaded.files());
            if (!contents.equals(loaded)) {
                current = build(contents, side);
                loaded = contents;
                LOG.info(
                        "Reloaded {}, which expires at {}",
                        contents.files().certificate(),
                        contents.chain().get(0).getNotAfter().toInstant());
            }
            lastComplaint = "";
        } catch (IOException | RuntimeException failure) {
            String complaint = String.valueOf(failure.getMessage());
            if (!complaint.equals(lastComplaint)) {
                LOG.warn("TLS goes on with its earlier files: {}", complaint);
            }
            lastComplaint = complaint;
        }
    }

    @Override
    public void close() {
        watcher.shutdown();
    }
}
