package dev.weir.broker.topicconfig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.broker.catalog.TopicPolicy;
import dev.weir.log.compaction.CompactionPolicy;
import dev.weir.log.partition.RetentionPolicy;
import dev.weir.log.segment.RollPolicy;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.settings.ReferenceTable;
import dev.weir.settings.Setting;
import dev.weir.settings.SettingCatalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.record.TimestampType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopicSettingsTest {
    private final TopicDefaults defaults = new TopicDefaults(NodeSettings.CATALOG
            .defaults()
            .with(NodeSettings.LOG_RETENTION_MS, 1_000L)
            .with(NodeSettings.WRITE_CACHING_DEFAULT, true));

    @Test
    void aTopicOverridesTheNodeAndTheNodeOverridesKafkasDefaults() {
        assertThat(defaults.policy(Map.of("retention.bytes", "5", "message.timestamp.type", "LogAppendTime"), 1))
                .isEqualTo(new TopicPolicy(
                        null,
                        true,
                        new RetentionPolicy(1_000, 5),
                        new RollPolicy(128 << 20, 604_800_000),
                        true,
                        1_048_588,
                        1,
                        TimestampType.LOG_APPEND_TIME,
                        Long.MAX_VALUE,
                        3_600_000,
                        null,
                        null,
                        false,
                        false));
        assertThat(defaults.policy(Map.of("retention.ms", "-1"), 1).retention()).isEqualTo(RetentionPolicy.FOREVER);
    }

    @ParameterizedTest
    @CsvSource({"compact, true, false", "'delete, compact', true, true", "'', false, false"})
    void retentionAppliesOnlyIfThePolicyDeletes(String cleanup, boolean compacts, boolean deletes) {
        TopicPolicy policy = defaults.policy(Map.of("cleanup.policy", cleanup), 1);
        assertThat(policy.compacts()).isEqualTo(compacts);
        assertThat(policy.deletes()).isEqualTo(deletes);
        assertThat(policy.retention()).isEqualTo(deletes ? new RetentionPolicy(1_000, -1) : RetentionPolicy.FOREVER);
    }

    @ParameterizedTest
    @CsvSource({"compact, 9, 9223372036854775807", "'compact,delete', 9, 9", "'compact,delete', 5000, 1000"})
    void compactionMergesNoLongerAStretchThanRetentionCanDrop(String cleanup, String segmentMillis, long mergeMillis) {
        Map<String, String> overrides = Map.of(
                "cleanup.policy", cleanup,
                "segment.ms", segmentMillis,
                "min.compaction.lag.ms", "1",
                "max.compaction.lag.ms", "2",
                "min.cleanable.dirty.ratio", "0.3",
                "delete.retention.ms", "4");
        assertThat(defaults.policy(overrides, 1).compaction())
                .isEqualTo(new CompactionPolicy(1, 2, 0.3, 4, mergeMillis));
    }

    @ParameterizedTest
    @CsvSource({"write.caching, false", "flush.messages, 100", "flush.ms, 0"})
    void aBoundOnUnsyncedRecordsTurnsCachingOff(String key, String value) {
        assertThat(defaults.policy(Map.of(key, value), 1).writeCaching()).isFalse();
    }

    @Test
    void noMoreReplicasNeedBeInSyncThanTheTopicHas() {
        assertThat(defaults.policy(Map.of("min.insync.replicas", "2"), 1).minInSyncReplicas())
                .isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({
        "retention.mss, 1, did you mean 'retention.ms'?",
        "segment.bytes, 1023, segment.bytes cannot be '1023'",
        "compression.gzip.level, 0, compression.gzip.level cannot be 0",
        "errors.deadletterqueue.group.enable, true, Share groups have no dead-letter topics"
    })
    void aRefusalNamesItsCause(String key, String value, String message) {
        assertThatThrownBy(() -> TopicDefaults.check(Map.of(key, value))).hasMessageContaining(message);
    }

    @Test
    void everyDefaultCanBeGivenBack() {
        Map<String, String> all = new HashMap<>();
        TopicSettings.CATALOG.settings().forEach(setting -> all.put(setting.name(), setting.defaultText()));
        assertThat(TopicDefaults.check(all)).isEqualTo(all);
    }

    @Test
    void everyKeyThatKafkasClientKnowsIsDeclared() throws IllegalAccessException {
        List<Object> keys = new ArrayList<>();
        for (var field : TopicConfig.class.getFields()) {
            if (field.getName().endsWith("_CONFIG") && !field.isAnnotationPresent(Deprecated.class)) {
                keys.add(field.get(null));
            }
        }
        assertThat(TopicSettings.CATALOG.settings()).<Object>map(Setting::name).containsAll(keys);
    }

    @Test
    void theReferencePageIsCurrent() throws IOException {
        String page = """
                # Topic settings

                Give these when creating a topic, as in `weir topic create quakes -c retention.ms=86400000`. Names, ranges and
                defaults are those of Kafka 4.4, except that `segment.bytes` has a smaller default and minimum, and that
                `write.caching` is added. An unknown name or a bad value is refused with `INVALID_CONFIG`.

                ## Settings that take effect

                %s
                ## Accepted, with no effect

                These tune machinery that Weir lacks. They are checked, kept and reported.

                %s
                ## Accepted only at their defaults

                Any other value is refused, since it asks for something that Weir would not do.

                %s
                This page is generated from the declarations by `TopicSettingsTest`.
                """.formatted(
                        table(TopicSettings.EFFECTIVE), table(InertTopicSettings.ALL), table(FixedTopicSettings.ALL));
        Path file = Path.of("../../docs/reference/topic-settings.md");
        if (Boolean.getBoolean("docs.update")) {
            Files.writeString(file, page);
        }
        assertThat(file)
                .as("to bring it up to date, run this test with -Ddocs.update")
                .hasContent(page);
    }

    private static String table(List<Setting<?>> settings) {
        return ReferenceTable.of(SettingCatalog.of(settings));
    }
}
