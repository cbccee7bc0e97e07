package dev.weir.pipeline;

import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.SourceRecord;
import java.util.List;
import java.util.Map;

/** A simulated record, whose content says where it came from. A key of -1 is no key. */
record Sample(int partition, int key, int offset, boolean isCopy) {
    Sample(int partition, int key, int offset) {
        this(partition, key, offset, false);
    }

    /** Several, if the message is a joined batch. */
    static List<Sample> in(Message message) {
        return message.text()
                .lines()
                .map(line -> line.split(",", -1))
                .map(parts -> new Sample(
                        Integer.parseInt(parts[0]),
                        Integer.parseInt(parts[1]),
                        Integer.parseInt(parts[2]),
                        parts.length > 3))
                .toList();
    }

    static Sample of(Message message) {
        return in(message).get(0);
    }

    SourceRecord<Integer> toRecord() {
        Message message = Message.of(partition + "," + key + "," + offset)
                .withMetadata(Map.of("key", (long) key, "offset", (long) offset));
        return new SourceRecord<>(
                offset, key < 0 ? null : new byte[] {(byte) key, (byte) (key >> 8)}, List.of(message));
    }

    List<Integer> lane() {
        return List.of(partition, key);
    }

    int rank() {
        return 2 * offset + (isCopy ? 1 : 0);
    }
}
