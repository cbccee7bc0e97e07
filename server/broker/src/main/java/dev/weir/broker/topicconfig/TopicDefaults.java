package dev.weir.broker.topicconfig;

import dev.weir.broker.catalog.TopicPolicy;
import dev.weir.log.compaction.CompactionPolicy;
import dev.weir.log.partition.RetentionPolicy;
import dev.weir.log.segment.RollPolicy;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.nodesettings.TierSettings;
import dev.weir.settings.Setting;
import dev.weir.settings.SettingAssignment;
import dev.weir.settings.SettingProblem;
import dev.weir.settings.SettingSource;
import dev.weir.settings.Settings;
import dev.weir.settings.SettingsException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.compress.Compression;
import org.apache.kafka.common.record.TimestampType;
import org.jspecify.annotations.Nullable;

/** What a topic's settings are on this node where the topic does not give them. Immutable. */
public final class TopicDefaults {
    static final SettingSource TOPIC = new SettingSource("topic");
    private static final Map<Setting<?>, Setting<?>> NODE_SETTING_OF = Map.of(
            TopicSettings.RETENTION_MS, NodeSettings.LOG_RETENTION_MS,
            TopicSettings.RETENTION_BYTES, NodeSettings.LOG_RETENTION_BYTES,
            TopicSettings.MAX_MESSAGE_BYTES, NodeSettings.KAFKA_BATCH_MAX_BYTES,
            TopicSettings.WRITE_CACHING, NodeSettings.WRITE_CACHING_DEFAULT);

    private final Settings settings;
    private final boolean hasObjectStore;

    public TopicDefaults(Settings nodeSettings) {
        List<SettingAssignment> inherited = new ArrayList<>();
        NODE_SETTING_OF.forEach((setting, nodeSetting) -> {
            if (nodeSettings.isSet(nodeSetting)) {
                inherited.add(new SettingAssignment(
                        setting.name(), nodeSettings.text(nodeSetting), nodeSettings.source(nodeSetting)));
            }
        });
        settings = TopicSettings.CATALOG.parse(inherited);
        hasObjectStore = nodeSettings.get(TierSettings.CLOUD_STORAGE_URL).isPresent();
    }

    /** A setting counts as set here if the node's settings gave it. */
    public Settings settings() {
        return settings;
    }

    /**
     * Returns the overrides in their canonical spelling.
     *
     * @throws SettingsException with every unknown key, bad value and unsupported value
     */
    public static Map<String, String> check(Map<String, String> overrides) {
        Settings given = TopicSettings.CATALOG.parse(SettingAssignment.all(overrides, TOPIC));
        List<SettingProblem> problems = new ArrayList<>();
        for (Setting<?> fixed : FixedTopicSettings.ALL) {
            if (!given.get(fixed).equals(fixed.defaultValue())) {
                String detail = "%s=%s is not supported. %s".formatted(fixed, given.text(fixed), fixed.doc());
                problems.add(new SettingProblem(fixed.name(), TOPIC, detail));
            }
        }
        Setting<Long> minLag = TopicSettings.MIN_COMPACTION_LAG_MS;
        Setting<Long> maxLag = TopicSettings.MAX_COMPACTION_LAG_MS;
        if (given.get(minLag) > given.get(maxLag)) {
            String detail = "%s (%s) is above %s (%s)".formatted(minLag, given.get(minLag), maxLag, given.get(maxLag));
            problems.add(new SettingProblem(minLag.name(), TOPIC, detail));
        }
        if (given.get(TopicSettings.GZIP_LEVEL) == 0) {
            problems.add(new SettingProblem(
                    TopicSettings.GZIP_LEVEL.name(), TOPIC, TopicSettings.GZIP_LEVEL + " cannot be 0"));
        }
        if (!problems.isEmpty()) {
            throw new SettingsException(problems);
        }
        return given.overrides();
    }

    /** As {@link #check}, for overrides that are about to be stored, which must also suit this node. */
    public Map<String, String> checkNew(Map<String, String> overrides) {
        Map<String, String> checked = check(overrides);
        TierTopicSettings.check(merge(checked), hasObjectStore);
        return checked;
    }

    private Settings merge(Map<String, String> overrides) {
        Map<String, String> merged = new HashMap<>(settings.overrides());
        merged.putAll(overrides);
        return TopicSettings.CATALOG.parse(SettingAssignment.all(merged, TOPIC));
    }

    /** Throws {@link SettingsException} for overrides that {@link #check} would refuse. */
    public TopicPolicy policy(Map<String, String> overrides, int replicationFactor) {
        Settings topic = merge(check(overrides));
        List<String> cleanup = topic.get(TopicSettings.CLEANUP_POLICY);
        boolean deletes = cleanup.contains("delete");
        boolean boundsUnsynced = topic.get(TopicSettings.FLUSH_MESSAGES) != Long.MAX_VALUE
                || topic.get(TopicSettings.FLUSH_MS) != Long.MAX_VALUE;
        return new TopicPolicy(
                cleanup.contains("compact") ? compactionOf(topic, deletes) : null,
                deletes,
                deletes
                        ? new RetentionPolicy(
                                topic.get(TopicSettings.RETENTION_MS), topic.get(TopicSettings.RETENTION_BYTES))
                        : RetentionPolicy.FOREVER,
                new RollPolicy(topic.get(TopicSettings.SEGMENT_BYTES), topic.get(TopicSettings.SEGMENT_MS)),
                topic.get(TopicSettings.WRITE_CACHING) && !boundsUnsynced,
                topic.get(TopicSettings.MAX_MESSAGE_BYTES),
                Math.min(topic.get(TopicSettings.MIN_INSYNC_REPLICAS), replicationFactor),
                TimestampType.forName(topic.get(TopicSettings.MESSAGE_TIMESTAMP_TYPE)),
                topic.get(TopicSettings.MESSAGE_TIMESTAMP_BEFORE_MAX_MS),
                topic.get(TopicSettings.MESSAGE_TIMESTAMP_AFTER_MAX_MS),
                compressionOf(topic),
                TierTopicSettings.policyOf(topic),
                topic.get(TopicSettings.KEY_SCHEMA_VALIDATION),
                topic.get(TopicSettings.VALUE_SCHEMA_VALIDATION));
    }

    private static CompactionPolicy compactionOf(Settings topic, boolean deletes) {
        // Retention takes whole segments, so old records that kept being merged with new ones would never go.
        boolean expires = deletes && topic.get(TopicSettings.RETENTION_MS) >= 0;
        return new CompactionPolicy(
                topic.get(TopicSettings.MIN_COMPACTION_LAG_MS),
                topic.get(TopicSettings.MAX_COMPACTION_LAG_MS),
                topic.get(TopicSettings.MIN_CLEANABLE_DIRTY_RATIO),
                topic.get(TopicSettings.DELETE_RETENTION_MS),
                expires
                        ? Math.min(topic.get(TopicSettings.SEGMENT_MS), topic.get(TopicSettings.RETENTION_MS))
                        : Long.MAX_VALUE);
    }

    private static @Nullable Compression compressionOf(Settings topic) {
        return switch (topic.get(TopicSettings.COMPRESSION_TYPE)) {
            case "uncompressed" -> Compression.NONE;
            case "gzip" ->
                Compression.gzip().level(topic.get(TopicSettings.GZIP_LEVEL)).build();
            case "snappy" -> Compression.snappy().build();
            case "lz4" ->
                Compression.lz4().level(topic.get(TopicSettings.LZ4_LEVEL)).build();
            case "zstd" ->
                Compression.zstd().level(topic.get(TopicSettings.ZSTD_LEVEL)).build();
            default -> null;
        };
    }
}
