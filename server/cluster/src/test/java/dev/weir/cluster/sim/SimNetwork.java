package dev.weir.cluster.sim;

import dev.weir.cluster.peer.PeerFrames;
import dev.weir.cluster.peer.PeerTransport;
import dev.weir.cluster.peer.TrafficClass;
import dev.weir.log.loop.Loop;
import dev.weir.log.sim.Simulation;
import dev.weir.nodesettings.Endpoint;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * TCP between simulated processes. Frames keep their order within a connection. A cut holds them up, as lost packets do, and a
 * reset loses those that are on their way.
 */
final class SimNetwork {
    private static final int RETRANSMIT_MILLIS = 200;
    private static final int CONNECT_MILLIS = 2000;

    /** How long the other side may take to notice a machine that has gone without a word. */
    private static final int DEAD_PEER_MILLIS = 4000;

    private final Simulation simulation;
    private final Random random;
    private final Trace trace;
    private final Loop wire;
    private final Map<Endpoint, Port> ports = new HashMap<>();
    private final List<Socket> sockets = new ArrayList<>();
    private final Set<Route> cuts = new HashSet<>();
    private int maxDelayMillis = 2;

    SimNetwork(Simulation simulation, Trace trace) {
        this.simulation = simulation;
        this.trace = trace;
        random = simulation.random();
        wire = simulation.newLoop();
    }

    void cut(int from, int to) {
        cuts.add(new Route(from, to));
    }

    void delayUpTo(int millis) {
        maxDelayMillis = millis;
    }

    void heal() {
        cuts.clear();
        maxDelayMillis = 2;
    }

    void resetSomeConnections() {
        for (Socket socket : List.copyOf(sockets)) {
            if (random.nextInt(8) == 0) {
                socket.outgoing.clear();
                socket.end("Connection reset");
                wire.schedule(random.nextInt(RETRANSMIT_MILLIS), () -> socket.other.end("Connection reset"));
            }
        }
    }

    /** A process that is killed closes its connections, and a machine that loses power does not. */
    void disconnect(SimProcess dead, boolean silently) {
        ports.values().removeIf(port -> port.process.equals(dead));
        for (Socket socket : List.copyOf(sockets)) {
            if (socket.process.equals(dead) && silently) {
                socket.outgoing.clear();
                socket.end(null);
                wire.schedule(random.nextInt(DEAD_PEER_MILLIS), () -> socket.other.end("Connection timed out"));
            } else if (socket.process.equals(dead)) {
                socket.close();
            }
        }
    }

    void listen(Endpoint address, SimProcess process, Supplier<PeerTransport.Receiver> receivers) {
        ports.put(address, new Port(process, process.newLoop(), receivers));
    }

    PeerTransport transportOf(SimProcess process) {
        Loop control = process.newLoop();
        Loop data = process.newLoop();
        return new PeerTransport() {
            @Override
            public Dialer newDialer(TrafficClass trafficClass) {
                return new SimDialer(process, trafficClass == TrafficClass.CONTROL ? control : data);
            }

            @Override
            public ByteBuf allocate(int bytes) {
                return Unpooled.wrappedBuffer(new byte[bytes]).clear();
            }
        };
    }

    private boolean isCut(SimProcess from, SimProcess to) {
        return cuts.contains(new Route(from.node, to.node));
    }

    private record Route(int from, int to) {}

    private record Port(SimProcess process, Loop loop, Supplier<PeerTransport.Receiver> receivers) {}

    /** One without a frame closes the connection. */
    private record Packet(long dueMillis, @Nullable ByteBuf frame) {}

    private final class SimDialer implements PeerTransport.Dialer {
        private final SimProcess process;
        private final Loop loop;

        SimDialer(SimProcess process, Loop loop) {
            this.process = process;
            this.loop = loop;
        }

        @Override
        public Loop loop() {
            return loop;
        }

        @Override
        public void dial(Endpoint address, PeerTransport.Receiver receiver) {
            loop.schedule(random.nextInt(maxDelayMillis), () -> {
                Port port = ports.get(address);
                if (port == null || isCut(process, port.process) || isCut(port.process, process)) {
                    loop.schedule(
                            port == null ? 0 : random.nextInt(CONNECT_MILLIS),
                            () -> receiver.ended("nothing answers at " + address));
                } else {
                    Socket client = new Socket(process, loop, receiver);
                    Socket server = new Socket(port.process, port.loop, port.receivers.get());
                    client.open(server);
                    server.open(client);
                }
            });
        }
    }

    /** One end of a connection. */
    private final class Socket implements PeerTransport.Connection {
        private final SimProcess process;
        private final Loop loop;
        private final PeerTransport.Receiver receiver;
        private final Queue<Packet> outgoing = new ArrayDeque<>();
        private Socket other;
        private boolean transmitting;
        private boolean ended;

        Socket(SimProcess process, Loop loop, PeerTransport.Receiver receiver) {
            this.process = process;
            this.loop = loop;
            this.receiver = receiver;
        }

        void open(Socket otherEnd) {
            other = otherEnd;
            sockets.add(this);
            loop.execute(() -> receiver.connected(this));
        }

        @Override
        public void send(ByteBuf frame) {
            if (!ended) {
                enqueue(frame);
            }
        }

        @Override
        public void close() {
            if (!ended) {
                enqueue(null);
                end(null);
            }
        }

        void end(@Nullable String failure) {
            if (!ended) {
                ended = true;
                sockets.remove(this);
                loop.execute(() -> receiver.ended(failure));
            }
        }

        private void enqueue(@Nullable ByteBuf frame) {
            int delayMillis = random.nextInt(maxDelayMillis);
            outgoing.add(new Packet(simulation.elapsedMillis() + delayMillis, frame));
            if (!transmitting) {
                transmitting = true;
                wire.schedule(delayMillis, this::transmit);
            }
        }

        private void transmit() {
            boolean cut = isCut(process, other.process);
            while (!cut && !outgoing.isEmpty() && outgoing.element().dueMillis() <= simulation.elapsedMillis()) {
                other.receive(outgoing.remove().frame());
            }
            transmitting = !outgoing.isEmpty();
            if (transmitting) {
                wire.schedule(
                        cut ? RETRANSMIT_MILLIS : outgoing.element().dueMillis() - simulation.elapsedMillis(),
                        this::transmit);
            }
        }

        private void receive(@Nullable ByteBuf frame) {
            if (frame == null) {
                end(null);
            } else if (!ended) {
                trace.frame(other.process.node, process.node, frame.readableBytes());
                loop.execute(() -> decode(frame));
            }
        }

        private void decode(ByteBuf frame) {
            try {
                PeerFrames.decode(frame, receiver);
            } catch (IOException malformed) {
                throw new UncheckedIOException(malformed);
            }
        }
    }
}
