package dev.weir.cluster.peer;

import java.nio.ByteBuffer;

/** Hears how a call ended: once, and never inside the method that made the call. */
public interface PeerCallback {
    void answered(ByteBuffer body);

    void failed(PeerException failure);
}
