package dev.weir.cluster.raft;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Message;
import com.google.protobuf.Parser;
import com.google.protobuf.UnsafeByteOperations;
import dev.weir.cluster.peer.PeerPayload;
import dev.weir.log.LaneId;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;

/** JRaft's messages on the wire. A request follows its lane and a byte that is 1 for a vote that a leader invited. */
final class RaftMessageCodec {
    private static final int PREFIX_BYTES = Integer.BYTES + 1;

    private RaftMessageCodec() {}

    static PeerPayload request(LaneId lane, boolean invited, Message message) {
        return new Encoded(
                ByteBuffer.allocate(PREFIX_BYTES)
                        .putInt(lane.number())
                        .put((byte) (invited ? 1 : 0))
                        .flip(),
                message);
    }

    static PeerPayload response(Message message) {
        return new Encoded(ByteBuffer.allocate(0), message);
    }

    /** The message's records stay in the buffer. */
    static <T> T parse(Parser<T> parser, ByteBuffer bytes) throws IOException {
        CodedInputStream in = UnsafeByteOperations.unsafeWrap(bytes).newCodedInput();
        in.enableAliasing(true);
        return parser.parseFrom(in);
    }

    private record Encoded(ByteBuffer prefix, Message message) implements PeerPayload {
        @Override
        public int size() {
            return prefix.remaining() + message.getSerializedSize();
        }

        @Override
        public void writeTo(ByteBuffer out) {
            CodedOutputStream coded = CodedOutputStream.newInstance(out.put(prefix.duplicate()));
            try {
                message.writeTo(coded);
                coded.flush();
            } catch (IOException wrongSize) {
                throw new UncheckedIOException(wrongSize);
            }
        }
    }
}
