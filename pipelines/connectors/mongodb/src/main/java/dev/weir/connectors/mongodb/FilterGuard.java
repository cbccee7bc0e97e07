package dev.weir.connectors.mongodb;

import dev.weir.bloblang.BloblangException;
import dev.weir.pipeline.api.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps a value that a message supplies, such as <code>{"id": {"$ne": null}}</code>, from turning a filter into another. */
final class FilterGuard {
    /** The wrappers of extended JSON that stand for one value, and match only that. */
    private static final Set<String> LITERALS = Set.of(
            "$oid",
            "$date",
            "$numberInt",
            "$numberLong",
            "$numberDouble",
            "$numberDecimal",
            "$binary",
            "$uuid",
            "$timestamp");

    private FilterGuard() {}

    /** A filter that comes whole from the message is meant as one. */
    static void check(@Nullable Object filter, Message message) {
        List<Map<?, ?>> conditions =
                objectsIn(filter).skip(1).filter(FilterGuard::hasOperator).toList();
        if (conditions.isEmpty()) {
            return;
        }
        Set<Map<?, ?>> supplied = Stream.concat(objectsIn(contentOf(message)), objectsIn(message.metadata()))
                .collect(Collectors.toSet());
        if (!supplied.contains(filter) && conditions.stream().anyMatch(supplied::contains)) {
            throw new IllegalArgumentException(
                    "the message has put a query operator into filter_map, in place of a value. If that is meant, build the"
                            + " whole filter in an earlier mapping, and let filter_map be root = this.filter");
        }
    }

    private static boolean hasOperator(Map<?, ?> object) {
        return object.keySet().stream()
                .map(String::valueOf)
                .anyMatch(name -> name.startsWith("$") && !LITERALS.contains(name));
    }

    private static @Nullable Object contentOf(Message message) {
        try {
            return message.structured();
        } catch (BloblangException notJson) {
            return null;
        }
    }

    /** Each before those inside it. */
    private static Stream<Map<?, ?>> objectsIn(@Nullable Object value) {
        List<@Nullable Object> all = new ArrayList<>();
        all.add(value);
        Stream.Builder<Map<?, ?>> objects = Stream.builder();
        for (int i = 0; i < all.size(); i++) {
            if (all.get(i) instanceof Map<?, ?> object) {
                objects.add(object);
                all.addAll(object.values());
            } else if (all.get(i) instanceof List<?> elements) {
                all.addAll(elements);
            }
        }
        return objects.build();
    }
}
