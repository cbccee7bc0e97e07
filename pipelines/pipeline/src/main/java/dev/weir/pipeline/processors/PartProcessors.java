package dev.weir.pipeline.processors;

import dev.weir.bloblang.Interpolation;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The processors that take messages out of a batch, or put one in. */
final class PartProcessors {
    private static final Type<Integer> POSITION = Type.integer(Integer.MIN_VALUE);
    private static final Field<List<Integer>> PARTS =
            Field.withDefault("parts", Type.listOf(POSITION), "[]", "Indexes from 0. The last message is also -1.");
    private static final Field<Integer> INDEX =
            Field.withDefault("index", POSITION, "-1", "Where the message goes: 0 is first, and -1 is last.");
    private static final Field<Interpolation> CONTENT =
            Field.withDefault("content", Type.interpolation(), "", "It reads the first message of the batch.");
    private static final Field<Integer> MAX_PART_SIZE =
            Field.withDefault("max_part_size", Type.integer(0), "1073741824", "The most bytes of a message.");
    private static final Field<Integer> MIN_PART_SIZE =
            Field.withDefault("min_part_size", Type.integer(0), "1", "The fewest bytes of a message.");
    private static final Field<Optional<Integer>> MAX_PARTS = Field.optional(
            "max_parts",
            Type.integer(0),
            "The most messages of a batch. Benthos has 100 unless it is set, and Weir has no limit.");
    private static final Field<Integer> MIN_PARTS =
            Field.withDefault("min_parts", Type.integer(0), "1", "The fewest messages of a batch.");

    static final Component SELECT_PARTS = Component.processor(
            "select_parts",
            "Keeps the messages at these indexes of a batch, in the order given, and **drops** the rest. An index outside the batch is passed over.",
            Type.block(PARTS),
            (config, context) -> batch -> List.of(config.get(PARTS).stream()
                    .map(index -> index < 0 ? batch.size() + index : index)
                    .filter(index -> index >= 0 && index < batch.size())
                    .map(batch::get)
                    .toList()));

    static final Component INSERT_PART = Component.processor(
            "insert_part",
            "Adds a message to a batch, with the metadata of its first.",
            Type.block(INDEX, CONTENT),
            (config, context) -> batch -> List.of(insert(batch, config)));

    static final Component BOUNDS_CHECK = Component.processor(
            "bounds_check",
            "**Drops** a batch with too few or too many messages, and a message that is too short or too long. Benthos drops that message's whole batch.",
            Type.block(MAX_PART_SIZE, MIN_PART_SIZE, MAX_PARTS, MIN_PARTS),
            (config, context) -> batch -> withinBounds(batch, config));

    private PartProcessors() {}

    private static List<Message> insert(List<Message> batch, Config config) {
        int index = config.get(INDEX);
        List<Message> longer = new ArrayList<>(batch);
        longer.add(
                index < 0 ? Math.max(0, batch.size() + index + 1) : Math.min(index, batch.size()),
                batch.get(0).withBytes(config.get(CONTENT).bytes(batch, 0)));
        return longer;
    }

    private static List<List<Message>> withinBounds(List<Message> batch, Config config) {
        if (batch.size() < config.get(MIN_PARTS)
                || batch.size() > config.get(MAX_PARTS).orElse(Integer.MAX_VALUE)) {
            return List.of();
        }
        return List.of(batch.stream()
                .filter(message -> message.bytes().length >= config.get(MIN_PART_SIZE)
                        && message.bytes().length <= config.get(MAX_PART_SIZE))
                .toList());
    }
}
