package dev.weir.harness;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayDeque;
import java.util.Deque;

/** Finds ports for servers that must come back on the same one. */
public final class Ports {
    public static final String LOOPBACK = "127.0.0.1";

    private static final int FIRST = 20_000;
    private static final int COUNT = 12_000;
    private static final int BLOCK = 100;

    /** Whoever listens on a block's first port owns the block, so no other process takes the port of a server that is down. */
    private static final Deque<ServerSocket> CLAIMS = new ArrayDeque<>();

    /**
     * A socket that is bound but never listens keeps the kernel from giving its port to an outgoing connection, whatever range it takes
     * those from. A server can still bind the port, since both allow reuse.
     */
    private static final Deque<Socket> RESERVATIONS = new ArrayDeque<>();

    private static int next;

    private Ports() {}

    public static synchronized int free() {
        while (true) {
            if (next % BLOCK == 0) {
                next = claimBlock() + 1;
            }
            int port = next++;
            try {
                RESERVATIONS.add(reserve(port));
                return port;
            } catch (IOException inUse) { // The next may be free.
            }
        }
    }

    /** On every address, since some servers move between those of loopback. */
    private static Socket reserve(int port) throws IOException {
        var reservation = new Socket();
        try {
            reservation.setReuseAddress(true);
            reservation.bind(new InetSocketAddress(port));
            return reservation;
        } catch (IOException inUse) {
            reservation.close();
            throw inUse;
        }
    }

    private static int claimBlock() {
        for (int first = FIRST; first < FIRST + COUNT; first += BLOCK) {
            try {
                CLAIMS.add(listen(first));
                return first;
            } catch (IOException taken) {
                // It is this process's already, or another's.
            }
        }
        throw new IllegalStateException("No port is free from " + FIRST + " to " + (FIRST + COUNT));
    }

    private static ServerSocket listen(int port) throws IOException {
        return new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
    }

    static boolean accepts(int port) {
        try (var probe = new Socket()) {
            probe.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 1000);
            return true;
        } catch (IOException e) {
            return false;
        }
    }
}
