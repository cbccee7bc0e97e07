package dev.weir.cluster.peer;

import dev.weir.broker.stored.FieldReader;
import java.nio.ByteBuffer;

/**
 * The answer to a {@link PeerHandshake}.
 *
 * @param text the cluster's id for {@link Kind#JOIN}, and otherwise the reason, for the caller's operator
 */
public record HandshakeResult(Kind kind, String text) {
    public static final HandshakeResult LINK = new HandshakeResult(Kind.LINK, "");

    /** The order gives the codes on the wire. */
    public enum Kind {
        /** Both are of one cluster, and calls may follow. */
        LINK,
        /** The caller is empty, and the cluster expects it. */
        JOIN,
        /** The callee is empty, and its list of peers agrees with the caller's if that is empty too. */
        EMPTY,
        WAIT,
        REFUSE,
        /** A recovery has given the caller's data directory up, so the caller must stop. */
        LOST
    }

    @SuppressWarnings("EnumOrdinal")
    PeerPayload encode() {
        return FieldPayloads.write(out -> out.int32(kind.ordinal()).string(text));
    }

    @SuppressWarnings("EnumOrdinal")
    static HandshakeResult decode(ByteBuffer body) {
        FieldReader in = FieldPayloads.read(body);
        return new HandshakeResult(Kind.values()[in.int32()], in.string());
    }
}
