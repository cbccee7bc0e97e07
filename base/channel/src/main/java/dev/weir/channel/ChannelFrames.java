package dev.weir.channel;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.DescribeClusterResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.protocol.types.RawTaggedField;

/**
 * A call and its answer, each as one tagged field of DescribeCluster. Kafka's protocol has every broker and client pass over
 * tags that it does not know, so a broker without the channel does nothing, and leaves the answer out.
 */
public final class ChannelFrames {
    public static final short VERSION = 1;

    /** "WE" in ASCII. Kafka counts its own tags from 0. */
    private static final int TAG = 0x5745;

    private static final int MAX_REQUEST_BYTES = 1 << 20;

    private ChannelFrames() {}

    public record Request(ChannelCall call, String json) {
        public <T extends Record> T arguments(Class<T> type) {
            return RecordFields.fromJson(json, type);
        }
    }

    public static DescribeClusterRequestData request(ChannelCall call, Record arguments) {
        var carrier = new DescribeClusterRequestData();
        carrier.unknownTaggedFields().add(field(VERSION, call.wireName() + " " + RecordFields.toJson(arguments)));
        return carrier;
    }

    public static boolean isIn(ApiMessage carrier) {
        return contentOf(carrier).isPresent();
    }

    /** Throws the {@link ApiException} to answer with. */
    public static Request requestIn(DescribeClusterRequestData carrier) {
        ByteBuffer content = contentOf(carrier).orElseThrow();
        if (content.remaining() < Short.BYTES || content.remaining() > MAX_REQUEST_BYTES) {
            throw new InvalidRequestException("A call has a version, a name and its JSON, in at most 1 MiB");
        }
        short version = content.getShort();
        if (version != VERSION) {
            throw new UnsupportedVersionException(
                    "This node has version " + VERSION + " of the admin channel, not " + version);
        }
        String[] parts = textOf(content).split(" ", 2);
        return Stream.of(ChannelCall.values())
                .filter(call -> call.wireName().equals(parts[0]))
                .findAny()
                .map(call -> new Request(call, parts.length == 2 ? parts[1] : "{}"))
                .orElseThrow(() -> new UnsupportedVersionException("This node's admin channel has no such call"));
    }

    public static RawTaggedField answer(String json) {
        return field(Errors.NONE.code(), json);
    }

    public static RawTaggedField refusal(Errors error, String message) {
        return field(error.code(), message);
    }

    /** Empty if the broker lacks the channel or the call. Any other refusal is thrown, as Kafka's exception for its code. */
    public static Optional<String> answerIn(DescribeClusterResponseData carrier) {
        return contentOf(carrier).map(content -> {
            Errors error = Errors.forCode(content.getShort());
            if (error != Errors.NONE && error != Errors.UNSUPPORTED_VERSION) {
                throw error.exception(textOf(content));
            }
            return error == Errors.NONE ? textOf(content) : null;
        });
    }

    private static RawTaggedField field(short number, String text) {
        byte[] bytes = text.getBytes(UTF_8);
        return new RawTaggedField(
                TAG,
                ByteBuffer.allocate(Short.BYTES + bytes.length)
                        .putShort(number)
                        .put(bytes)
                        .array());
    }

    private static Optional<ByteBuffer> contentOf(ApiMessage carrier) {
        return carrier.unknownTaggedFields().stream()
                .filter(field -> field.tag() == TAG)
                .findAny()
                .map(field -> ByteBuffer.wrap(field.data()));
    }

    private static String textOf(ByteBuffer rest) {
        return new String(rest.array(), rest.arrayOffset() + rest.position(), rest.remaining(), UTF_8);
    }
}
