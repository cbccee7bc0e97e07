package dev.weir.broker.admin;

import static java.util.Map.entry;

import dev.weir.broker.topicconfig.TopicDefaults;
import dev.weir.broker.topicconfig.TopicSettings;
import dev.weir.nodesettings.NodeSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigSource;

/** A topic's settings, each with the broker setting that gives its default. */
final class TopicConfigRows {
    /** Kafka's name for the broker-wide default, or Weir's where Kafka has none. */
    private static final Map<String, String> BROKER_NAMES = Map.ofEntries(
            entry("cleanup.policy", "log.cleanup.policy"),
            entry("compression.gzip.level", "compression.gzip.level"),
            entry("compression.lz4.level", "compression.lz4.level"),
            entry("compression.type", "compression.type"),
            entry("compression.zstd.level", "compression.zstd.level"),
            entry("delete.retention.ms", "log.cleaner.delete.retention.ms"),
            entry("file.delete.delay.ms", "log.segment.delete.delay.ms"),
            entry("flush.messages", "log.flush.interval.messages"),
            entry("flush.ms", "log.flush.interval.ms"),
            entry("index.interval.bytes", "log.index.interval.bytes"),
            entry("local.retention.bytes", "log.local.retention.bytes"),
            entry("local.retention.ms", "log.local.retention.ms"),
            entry("max.compaction.lag.ms", "log.cleaner.max.compaction.lag.ms"),
            entry("max.decompressed.message.bytes", "max.decompressed.message.bytes"),
            entry("max.message.bytes", "message.max.bytes"),
            entry("message.timestamp.after.max.ms", "log.message.timestamp.after.max.ms"),
            entry("message.timestamp.before.max.ms", "log.message.timestamp.before.max.ms"),
            entry("message.timestamp.type", "log.message.timestamp.type"),
            entry("min.cleanable.dirty.ratio", "log.cleaner.min.cleanable.ratio"),
            entry("min.compaction.lag.ms", "log.cleaner.min.compaction.lag.ms"),
            entry("min.insync.replicas", "min.insync.replicas"),
            entry("preallocate", "log.preallocate"),
            entry("remote.copy.lag.bytes", "log.remote.copy.lag.bytes"),
            entry("remote.copy.lag.ms", "log.remote.copy.lag.ms"),
            entry("retention.bytes", "log.retention.bytes"),
            entry("retention.ms", "log.retention.ms"),
            entry("segment.bytes", "log.segment.bytes"),
            entry("segment.index.bytes", "log.index.size.max.bytes"),
            entry("segment.jitter.ms", "log.roll.jitter.ms"),
            entry("segment.ms", "log.roll.ms"),
            entry("unclean.leader.election.enable", "unclean.leader.election.enable"),
            entry("write.caching", NodeSettings.WRITE_CACHING_DEFAULT.name()));

    private final List<ConfigRow> defaults;
    private final UnaryOperator<ConfigRow> withDynamic;

    /** The defaults are those that the node was started with, and the operator adds what has changed since. */
    TopicConfigRows(TopicDefaults topicDefaults, UnaryOperator<ConfigRow> withDynamic) {
        this.withDynamic = withDynamic;
        defaults = TopicSettings.CATALOG.settings().stream()
                .map(setting -> ConfigRow.of(
                                BROKER_NAMES.getOrDefault(setting.name(), setting.name()),
                                setting,
                                topicDefaults.settings())
                        .renamed(setting.name()))
                .toList();
    }

    List<ConfigRow> ofTopic(Map<String, String> overrides) {
        List<ConfigRow> rows = new ArrayList<>(defaults);
        rows.replaceAll(withDynamic);
        rows.replaceAll(row -> overrides.containsKey(row.name())
                ? row.overriddenBy(
                        new ConfigRow.Layer(row.name(), overrides.get(row.name()), ConfigSource.TOPIC_CONFIG))
                : row);
        return rows;
    }

    /** The topic setting whose default Kafka has under this name. */
    static Optional<String> topicSettingOf(String brokerName) {
        return BROKER_NAMES.entrySet().stream()
                .filter(names -> names.getValue().equals(brokerName))
                .map(Map.Entry::getKey)
                .findAny();
    }

    Stream<ConfigRow> brokerWideDefaults() {
        return defaults.stream()
                .filter(row -> BROKER_NAMES.containsKey(row.name()))
                .map(row -> row.renamed(row.effective().name()));
    }
}
