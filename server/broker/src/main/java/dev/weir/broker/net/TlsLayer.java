package dev.weir.broker.net;

import dev.weir.broker.tls.PemContext;
import dev.weir.broker.tls.TlsFailures;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelPromise;
import io.netty.channel.FileRegion;
import io.netty.channel.PendingWriteQueue;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import io.netty.util.ReferenceCountUtil;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.WritableByteChannel;
import java.util.Optional;
import java.util.function.Consumer;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLPeerUnverifiedException;
import javax.net.ssl.SSLSession;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Stands between a connection and its TLS handler. Files cannot go out by {@code sendfile} here, so it reads each region a
 * piece at a time, as the client takes it. The region is in the page cache, as it would be for {@code sendfile}.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write reaches its promise, and a failed close is final.
final class TlsLayer extends ChannelDuplexHandler {
    private static final Logger LOG = LoggerFactory.getLogger(TlsLayer.class);
    private static final int PIECE_BYTES = 128 * 1024;

    private final SslHandler tls;
    private final Consumer<Optional<String>> identified;

    /** It counts towards the channel's unsent bytes. */
    private final PendingWriteQueue unsent;

    private boolean pieceInFlight;

    private TlsLayer(Channel channel, SslHandler tls, Consumer<Optional<String>> identified) {
        this.tls = tls;
        this.identified = identified;
        unsent = new PendingWriteQueue(channel);
    }

    /** Once the handshake is done, {@code identified} hears the subject of the client's certificate, if it has one. */
    static void addTo(Channel channel, PemContext keys, Consumer<Optional<String>> identified) {
        SslHandler tls = keys.current().newHandler(channel.alloc());
        // The connection has one deadline for TLS and SASL together.
        tls.setHandshakeTimeoutMillis(0);
        channel.pipeline().addLast(tls, new TlsLayer(channel, tls, identified));
    }

    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
        if (event instanceof SslHandshakeCompletionEvent handshake && handshake.isSuccess()) {
            identified.accept(subjectOf(tls.engine().getSession()));
        }
    }

    private static Optional<String> subjectOf(SSLSession session) {
        try {
            return Optional.of(session.getPeerPrincipal().getName());
        } catch (SSLPeerUnverifiedException noCertificate) {
            return Optional.empty();
        }
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        if (cause.getCause() instanceof SSLException failure) {
            // That exception's message is a dump of the bytes, which may hold a password.
            String reason = failure instanceof NotSslRecordException
                    ? "it does not speak TLS, as this listener requires"
                    : TlsFailures.describe(failure);
            if (context.channel().isActive() || !tls.handshakeFuture().isSuccess()) {
                LOG.info("Closing the connection from {}: {}", context.channel().remoteAddress(), reason);
            }
            context.close();
        } else {
            context.fireExceptionCaught(cause);
        }
    }

    @Override
    public void write(ChannelHandlerContext context, Object part, ChannelPromise promise) {
        if (unsent.isEmpty() && part instanceof ByteBuf) {
            context.write(part, promise);
        } else {
            unsent.add(part, promise);
        }
    }

    @Override
    public void flush(ChannelHandlerContext context) {
        while (!pieceInFlight && !unsent.isEmpty()) {
            if (!(unsent.current() instanceof FileRegion region)) {
                // The queue would write from the end of the pipeline, and so put the part behind those that follow it.
                Object part = ReferenceCountUtil.retain(unsent.current());
                context.write(part, unsent.remove());
            } else if (region.transferred() == region.count()) {
                unsent.remove().trySuccess();
            } else {
                sendPieceOf(region, context);
            }
        }
        context.flush();
    }

    private void sendPieceOf(FileRegion region, ChannelHandlerContext context) {
        int bytes = (int) Math.min(PIECE_BYTES, region.count() - region.transferred());
        ByteBuf piece = context.alloc().directBuffer(bytes, bytes);
        try {
            region.transferTo(new BufferChannel(piece), region.transferred());
            if (!piece.isReadable()) {
                throw new IOException("a file is shorter than the records that it should hold");
            }
        } catch (IOException failure) {
            piece.release();
            unsent.removeAndFailAll(failure);
            context.close();
            return;
        }
        pieceInFlight = true;
        // As a task, so that other connections get their turn.
        context.write(piece)
                .addListener(written -> context.executor().execute(() -> {
                    pieceInFlight = false;
                    if (written.isSuccess()) {
                        flush(context);
                    } else {
                        unsent.removeAndFailAll(written.cause());
                    }
                }));
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) {
        unsent.removeAndFailAll(new ClosedChannelException());
        context.fireChannelInactive();
    }

    /** Takes bytes until the buffer is full, as a socket would. */
    private record BufferChannel(ByteBuf buffer) implements WritableByteChannel {
        @Override
        public int write(ByteBuffer source) {
            int bytes = Math.min(source.remaining(), buffer.writableBytes());
            buffer.writeBytes(source.slice(source.position(), bytes));
            source.position(source.position() + bytes);
            return bytes;
        }

        @Override
        public boolean isOpen() {
            return true;
        }

        @Override
        public void close() {}
    }
}
