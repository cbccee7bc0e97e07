package dev.weir.harness;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;

/** Stands in front of one node's peer port, and can let what passes between it and another node vanish. */
final class PeerProxy implements AutoCloseable {
    /** A hello has a frame header, a version, and the cluster's id as a length and its bytes. The caller's id follows. */
    private static final int BYTES_BEFORE_CLUSTER_ID = 4 + 1 + 8 + 1 + 4;

    private final ServerSocket server = new ServerSocket();
    private final int target;
    private final IntPredicate isCutFrom;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();

    PeerProxy(int port, int target, IntPredicate isCutFrom) throws IOException {
        this.target = target;
        this.isCutFrom = isCutFrom;
        server.setReuseAddress(true);
        server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        inBackground(() -> {
            while (!server.isClosed()) {
                Socket caller = server.accept();
                inBackground(() -> relay(caller));
            }
        });
    }

    private void relay(Socket caller) throws IOException, InterruptedException {
        sockets.add(caller);
        try (caller;
                Socket callee = new Socket(InetAddress.getLoopbackAddress(), target)) {
            caller.setTcpNoDelay(true);
            callee.setTcpNoDelay(true);
            var in = new BufferedInputStream(caller.getInputStream());
            int node = callerOf(in);
            inBackground(() -> {
                try (caller) {
                    pump(callee.getInputStream(), caller.getOutputStream(), node);
                }
            });
            pump(in, callee.getOutputStream(), node);
        } finally {
            sockets.remove(caller);
        }
    }

    private static int callerOf(BufferedInputStream in) throws IOException {
        in.mark(1024);
        var hello = new DataInputStream(in);
        hello.skipNBytes(BYTES_BEFORE_CLUSTER_ID - Integer.BYTES);
        hello.skipNBytes(hello.readInt());
        int node = hello.readInt();
        in.reset();
        return node;
    }

    /** As on a real network, nothing tells either end of a cut, and what was on its way arrives late. */
    private void pump(InputStream in, OutputStream out, int node) throws IOException, InterruptedException {
        byte[] bytes = new byte[64 * 1024];
        for (int read = 0; read >= 0; ) {
            read = in.read(bytes);
            while (isCutFrom.test(node) && !server.isClosed()) {
                Thread.sleep(20);
            }
            out.write(bytes, 0, Math.max(read, 0));
        }
    }

    private static void inBackground(Work work) {
        Thread thread = new Thread(
                () -> {
                    try {
                        work.run();
                    } catch (IOException | InterruptedException ended) {
                        // One end has gone.
                    }
                },
                "peer-proxy");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        server.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    private interface Work {
        void run() throws IOException, InterruptedException;
    }
}
