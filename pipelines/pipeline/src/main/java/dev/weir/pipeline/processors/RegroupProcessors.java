package dev.weir.pipeline.processors;

import dev.weir.bloblang.BloblangException;
import dev.weir.bloblang.Interpolation;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The processors that cut one batch into several. */
final class RegroupProcessors {
    private static final Field<Integer> SIZE =
            Field.withDefault("size", Type.integer(0), "1", "The most messages in a batch, or 0 for no limit.");
    private static final Field<Long> BYTE_SIZE =
            Field.withDefault("byte_size", Type.size(), "0", "The most bytes in a batch, or 0 for no limit.");
    private static final Field<Interpolation> VALUE =
            Field.required("value", Type.interpolation(), "What to group by.");

    static final Component SPLIT = Component.processor(
            "split",
            "Cuts a batch into smaller ones. A message larger than `byte_size` gets a batch of its own.",
            Type.block(SIZE, BYTE_SIZE),
            (config, context) -> batch -> split(batch, config.get(SIZE), config.get(BYTE_SIZE)));

    static final Component GROUP_BY_VALUE = Component.processor(
            "group_by_value",
            "Makes a batch of the messages that share each value, in the order in which the values first appear.",
            Type.block(VALUE),
            (config, context) -> batch -> group(batch, config.get(VALUE)));

    private RegroupProcessors() {}

    private static List<List<Message>> split(List<Message> batch, int maxCount, long maxBytes) {
        List<List<Message>> parts = new ArrayList<>();
        int start = 0;
        long bytes = 0;
        for (int index = 0; index < batch.size(); index++) {
            int size = maxBytes == 0 ? 0 : batch.get(index).bytes().length;
            if (index > start && (index - start == maxCount || bytes + size > maxBytes)) {
                parts.add(batch.subList(start, index));
                start = index;
                bytes = 0;
            }
            bytes += size;
        }
        parts.add(batch.subList(start, batch.size()));
        return parts;
    }

    private static List<List<Message>> group(List<Message> batch, Interpolation value) {
        Map<String, List<Message>> groups = new LinkedHashMap<>();
        for (int index = 0; index < batch.size(); index++) {
            Message message = batch.get(index);
            String group = "";
            try {
                group = value.text(batch, index);
            } catch (BloblangException failure) {
                message = message.withError("group value interpolation error: " + failure.getMessage());
            }
            groups.computeIfAbsent(group, unused -> new ArrayList<>()).add(message);
        }
        return List.copyOf(groups.values());
    }
}
