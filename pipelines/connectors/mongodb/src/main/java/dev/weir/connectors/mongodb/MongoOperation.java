package dev.weir.connectors.mongodb;

import dev.weir.pipeline.api.Type;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What the processor or the output does for a message, and which of the maps that takes. */
enum MongoOperation {
    INSERT_ONE(true, false),
    DELETE_ONE(false, true),
    DELETE_MANY(false, true),
    REPLACE_ONE(true, true),
    UPDATE_ONE(true, true),
    FIND_ONE(false, true),
    AGGREGATE(true, false);

    final boolean takesDocument;
    final boolean takesFilter;

    MongoOperation(boolean takesDocument, boolean takesFilter) {
        this.takesDocument = takesDocument;
        this.takesFilter = takesFilter;
    }

    static Type<MongoOperation> choice(Predicate<MongoOperation> allowed) {
        return Type.choice(Stream.of(values())
                        .filter(allowed)
                        .map(MongoOperation::word)
                        .toArray(String[]::new))
                .convert(word -> valueOf(word.toUpperCase(Locale.ROOT).replace('-', '_')));
    }

    boolean writes() {
        return this != FIND_ONE && this != AGGREGATE;
    }

    String word() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
