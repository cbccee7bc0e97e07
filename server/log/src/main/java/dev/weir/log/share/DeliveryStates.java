package dev.weir.log.share;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The states of the share groups that read one partition. */
public final class DeliveryStates {
    private static final long GROUP_BYTES = 1000;

    private final Map<String, DeliveryState> byGroup = new TreeMap<>();
    private long heapBytes;

    /** It is the same object until an order replaces or removes it. */
    public @Nullable DeliveryState of(String groupId) {
        return byGroup.get(groupId);
    }

    public void forEach(BiConsumer<String, DeliveryState> visitor) {
        byGroup.forEach(visitor);
    }

    public long heapBytes() {
        return heapBytes;
    }

    /** Of a state that has just begun. */
    public static long heapBytesOf(String groupId) {
        return GROUP_BYTES + 6L * groupId.length();
    }

    public void apply(String groupId, ShareStep step, long logStartOffset, long nowMillis) {
        DeliveryState state = byGroup.get(groupId);
        count(groupId, -1);
        if (step instanceof ShareStep.Settle settle) {
            if (state != null && state.epoch() == settle.stateEpoch()) {
                state.settle(settle.outcomes(), logStartOffset, nowMillis);
            }
        } else if (step instanceof ShareStep.Start start) {
            if (state == null || (start.replaces() && start.order() > state.lastOrder)) {
                byGroup.put(groupId, new DeliveryState(start.order(), start.offset(), nowMillis));
            } else {
                state.lastOrder = Math.max(state.lastOrder, start.order());
            }
        } else if (state != null && ((ShareStep.Remove) step).order() > state.lastOrder) {
            byGroup.remove(groupId);
        }
        count(groupId, 1);
    }

    private void count(String groupId, int sign) {
        DeliveryState state = byGroup.get(groupId);
        if (state != null) {
            heapBytes += sign * (heapBytesOf(groupId) + state.rangeCount() * DeliveryState.RANGE_BYTES);
        }
    }

    /** They end the record that holds them, and take no bytes if there are none. */
    public int encodedBytes() {
        return byGroup.entrySet().stream()
                .mapToInt(group -> Integer.BYTES
                        + group.getKey().getBytes(UTF_8).length
                        + group.getValue().encodedBytes())
                .sum();
    }

    public void writeTo(ByteBuffer out) {
        byGroup.forEach((groupId, state) -> {
            byte[] name = groupId.getBytes(UTF_8);
            state.writeTo(out.putInt(name.length).put(name));
        });
    }

    public void readFrom(ByteBuffer in) {
        byGroup.clear();
        heapBytes = 0;
        while (in.hasRemaining()) {
            String groupId = readGroupId(in);
            byGroup.put(groupId, DeliveryState.readFrom(in));
            count(groupId, 1);
        }
    }

    public static String readGroupId(ByteBuffer in) {
        byte[] name = new byte[in.getInt()];
        in.get(name);
        return new String(name, UTF_8);
    }
}
