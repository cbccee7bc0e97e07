package dev.weir.connectors.socket;

import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import jdk.net.ExtendedSocketOptions;

/** Has the system find out when a silent peer has vanished, which a read would otherwise wait for without end. */
public final class KeepAlive {
    private static final int SECONDS = 15;

    private KeepAlive() {}

    public static void enable(SocketChannel channel) throws IOException {
        channel.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
        if (channel.supportedOptions().contains(ExtendedSocketOptions.TCP_KEEPIDLE)) {
            channel.setOption(ExtendedSocketOptions.TCP_KEEPIDLE, SECONDS)
                    .setOption(ExtendedSocketOptions.TCP_KEEPINTERVAL, SECONDS);
        }
    }
}
