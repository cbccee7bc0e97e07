package dev.weir.cluster.peer;

import dev.weir.log.loop.Loop;
import dev.weir.nodesettings.Endpoint;
import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Connections that carry {@link PeerFrames} in order. One may delay its frames without limit, or end and lose those on
 * their way. The simulator's version does so by its seed.
 */
public interface PeerTransport {
    /** Those of the control class share a loop that never carries records. */
    Dialer newDialer(TrafficClass trafficClass);

    /** Callable from any thread. */
    ByteBuf allocate(int bytes);

    /** Makes outgoing connections, whose receivers are called on its loop. */
    interface Dialer {
        Loop loop();

        /** Call it on the loop. The receiver hears later that the connection is made, or that it has ended. */
        void dial(Endpoint address, Receiver receiver);
    }

    /** Callable from any thread. */
    interface Connection {
        /** Releases the frame, sent or not. */
        void send(ByteBuf frame);

        void close();
    }

    /** Hears of one connection, on one thread, and of nothing after its end. */
    interface Receiver {
        void connected(Connection connection);

        /** Whether the other side may send large frames. */
        boolean isTrusted();

        /** The body is valid until this returns. */
        void received(byte kind, long number, ByteBuffer body);

        /** The failure is null if either side has closed it. */
        void ended(@Nullable String failure);
    }
}
