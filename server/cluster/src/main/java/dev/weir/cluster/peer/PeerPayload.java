package dev.weir.cluster.peer;

import java.nio.ByteBuffer;

/** The body of a call or of its answer. It is written before the method that takes it returns. */
public interface PeerPayload {
    PeerPayload EMPTY = of(new byte[0]);

    int size();

    void writeTo(ByteBuffer out);

    static PeerPayload of(byte[] bytes) {
        return of(ByteBuffer.wrap(bytes));
    }

    static PeerPayload of(ByteBuffer bytes) {
        return new PeerPayload() {
            @Override
            public int size() {
                return bytes.remaining();
            }

            @Override
            public void writeTo(ByteBuffer out) {
                out.put(bytes.duplicate());
            }
        };
    }
}
