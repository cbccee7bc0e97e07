package dev.weir.broker.net;

import dev.weir.log.loop.Loop;
import dev.weir.nodesettings.LimitSettings;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.types.RawTaggedField;

/**
 * A request's bytes for Kafka's generated parsers, within limits. An element of two bytes becomes objects of hundreds, so
 * each list is counted when its length is read, before any of it is made.
 */
final class BoundedFields extends ByteBufferAccessor {
    /** Kafka's keyed lists take quadratic time over keys that repeat or collide. */
    private static final int MAX_SECONDS = 2;

    private static final int FIELDS_BETWEEN_CLOCK_READINGS = 1024;

    private final int maxElements;
    private final Loop clock;
    private long elements;
    private int lastLength;
    private int fields;
    private long beganNanos;

    BoundedFields(ByteBuffer bytes, int maxElements, Loop clock) {
        super(bytes);
        this.maxElements = maxElements;
        this.clock = clock;
    }

    @Override
    public int readInt() {
        checkTimeLimit();
        lastLength = super.readInt();
        return lastLength;
    }

    @Override
    public int readUnsignedVarint() {
        checkTimeLimit();
        int value = super.readUnsignedVarint();
        // A compact list's length is sent plus one.
        lastLength = value - 1;
        return value;
    }

    /** The parsers ask this once for each list, straight after reading its length. */
    @Override
    public int remaining() {
        countElements(Math.max(0, lastLength));
        lastLength = 0;
        return super.remaining();
    }

    @Override
    public byte[] readArray(int size) {
        checkTimeLimit();
        lastLength = 0;
        return super.readArray(size);
    }

    @Override
    public ByteBuffer readByteBuffer(int size) {
        lastLength = 0;
        return super.readByteBuffer(size);
    }

    @Override
    public List<RawTaggedField> readUnknownTaggedField(List<RawTaggedField> unknowns, int tag, int size) {
        countElements(1);
        return super.readUnknownTaggedField(unknowns, tag, size);
    }

    private void countElements(int more) {
        elements += more;
        if (elements > maxElements) {
            throw new IllegalArgumentException("it has %d list elements, over %s (%d)"
                    .formatted(elements, LimitSettings.KAFKA_REQUEST_MAX_ELEMENTS, maxElements));
        }
    }

    private void checkTimeLimit() {
        if (++fields == FIELDS_BETWEEN_CLOCK_READINGS) {
            beganNanos = clock.nowNanos();
        } else if (fields % FIELDS_BETWEEN_CLOCK_READINGS == 0
                && clock.nowNanos() - beganNanos > TimeUnit.SECONDS.toNanos(MAX_SECONDS)) {
            throw new IllegalArgumentException("it takes over the limit of " + MAX_SECONDS + " s to parse");
        }
    }
}
