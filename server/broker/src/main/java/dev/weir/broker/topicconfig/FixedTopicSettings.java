package dev.weir.broker.topicconfig;

import static dev.weir.settings.ValueType.bool;
import static dev.weir.settings.ValueType.integer;

import dev.weir.settings.Setting;
import java.util.List;

/**
 * Kafka's settings whose other values ask for behaviour that Weir lacks. Only the default is accepted, and each
 * setting's documentation is the reason given for a refusal.
 */
final class FixedTopicSettings {
    private static final int LARGEST_ARRAY = Integer.MAX_VALUE - 8;

    static final List<Setting<?>> ALL = List.of(
            Setting.of(
                    "errors.deadletterqueue.group.enable", bool(), false, "Share groups have no dead-letter topics."),
            Setting.of(
                    "max.decompressed.message.bytes",
                    integer(1, LARGEST_ARRAY),
                    LARGEST_ARRAY,
                    "Weir has no limit per topic on the size of a decompressed record."));

    private FixedTopicSettings() {}
}
