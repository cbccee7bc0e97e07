package dev.weir.embedded;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;

/** Finds loopback addresses for nodes that must be named before they start, and come back where they were. */
final class LoopbackAddresses {
    private static final String LOOPBACK = "127.0.0.1";
    // Below the range for outgoing connections, one of which could take the port while its node is stopped.
    private static final int FIRST_PORT = 10_000;
    private static final int PORTS = 10_000;
    private static final AtomicInteger NEXT = new AtomicInteger(new Random().nextInt(PORTS));

    private LoopbackAddresses() {}

    static String next() {
        for (int attempt = 1; ; attempt++) {
            int port = FIRST_PORT + Math.floorMod(NEXT.getAndIncrement(), PORTS);
            try (var probe = new ServerSocket()) {
                probe.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
                return LOOPBACK + ":" + port;
            } catch (IOException inUse) {
                if (attempt == PORTS) {
                    throw new WeirStartException("No loopback port is free: " + inUse.getMessage(), inUse);
                }
            }
        }
    }
}
