package dev.weir.connectors.socket;

import static java.util.Objects.requireNonNull;

import dev.weir.connectors.file.OutputCodec;
import dev.weir.connectors.tls.TlsBlock;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.PartialWriteException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.PortUnreachableException;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Writes to a socket. */
final class SocketOutput implements Output {
    private static final Field<String> NETWORK = SocketEndpoint.networkField("tcp", "udp", "unix");

    static final Component COMPONENT = Component.output(
            "socket",
            "Writes to a socket. **A socket confirms nothing**, so a message counts as written once the system has taken it, and is lost if the peer then fails. With `udp` each message is a datagram, and with `all-bytes` each has a connection of its own.",
            SocketEndpoint.block(NETWORK, List.of(OutputCodec.FIELD, TlsBlock.FIELD)),
            (config, context) -> new SocketOutput(config));

    private final SocketEndpoint endpoint;
    private final OutputCodec codec;
    private final Optional<SSLContext> tls;
    private final boolean sendsDatagrams;
    private volatile @Nullable SocketStreams socket;
    private volatile @Nullable SocketStreams endedByPeer;

    private SocketOutput(Config config) throws IOException {
        endpoint = SocketEndpoint.of(config, NETWORK);
        codec = config.get(OutputCodec.FIELD);
        tls = config.get(TlsBlock.FIELD).contextIfEnabled();
        sendsDatagrams = endpoint.network().equals("udp");
        if (tls.isPresent() && !endpoint.network().equals("tcp")) {
            throw new IOException("tls needs the network tcp");
        }
    }

    @Override
    public OutputPolicy policy() {
        return OutputPolicy.of(OutputPolicy.Order.KEPT)
                .withInputOrder()
                .withBatching(OutputCodec.WHATEVER_HAS_GATHERED);
    }

    @Override
    public Optional<String> address() {
        return Optional.of(endpoint.address());
    }

    @Override
    public void connect() throws IOException {
        if (socket != null && !socket.equals(endedByPeer)) {
            return;
        }
        close();
        SocketStreams opened = SocketStreams.connect(endpoint, tls);
        socket = opened;
        if (!sendsDatagrams) {
            Thread watcher = new Thread(() -> awaitEnd(opened), "weir-socket-output");
            watcher.setDaemon(true);
            watcher.start();
        }
    }

    /** The first write to a peer that has gone succeeds, and is lost. A read learns of it in time. A peer that only closes its own side gets a new connection for each write. */
    private void awaitEnd(SocketStreams opened) {
        try {
            opened.in().transferTo(OutputStream.nullOutputStream());
        } catch (IOException closed) {
            // If the peer is gone, the next connection fails and reports that.
        }
        if (opened.equals(socket)) {
            endedByPeer = opened;
        }
    }

    @Override
    public void write(List<Message> batch) throws IOException, PartialWriteException {
        if (!sendsDatagrams && !codec.replaces()) {
            send(codec.join(batch));
            return;
        }
        for (int index = 0; index < batch.size(); index++) {
            try {
                send(codec.join(List.of(batch.get(index))));
                if (codec.replaces()) {
                    close();
                }
            } catch (IOException failure) {
                throw PartialWriteException.stoppedAt(index, failure);
            }
        }
    }

    private void send(byte[] bytes) throws IOException {
        try {
            connect();
            requireNonNull(socket).out().write(bytes);
        } catch (IOException failure) {
            close();
            // A datagram that is too long says nothing about the peer.
            if (sendsDatagrams && !(failure instanceof PortUnreachableException)) {
                throw failure;
            }
            throw (IOException) new ConnectException("cannot write to " + endpoint.address()).initCause(failure);
        }
    }

    @Override
    public void close() throws IOException {
        SocketStreams open = socket;
        socket = null;
        if (open != null) {
            open.close();
        }
    }
}
