package dev.weir.cluster.peer;

import org.jspecify.annotations.Nullable;

/** Decides who may call, and hears what the others decide. Called on the network's threads. */
public interface PeerAdmissionPolicy {
    PeerHandshake helloTo(int node);

    /** The rival is the hello of another process that is connected under the caller's id. */
    HandshakeResult admit(PeerHandshake caller, @Nullable PeerHandshake rival);

    void handshakeAnswered(int node, HandshakeResult verdict);

    void unreachable(int node, String reason);
}
