package dev.weir.broker.api;

import java.util.Map;
import java.util.TreeMap;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.message.ApiVersionsResponseData.FinalizedFeatureKey;
import org.apache.kafka.common.message.ApiVersionsResponseData.SupportedFeatureKey;

/** The feature flags that clients and tools choose their protocols by. Each has one level, which never changes. */
public final class FeatureLevels {
    private static final long EPOCH = 1;

    /** Level 25 is Kafka's 4.0-IV3, the first release with groups and transactions at these levels. */
    private static final Map<String, Integer> LEVELS = new TreeMap<>(Map.of(
            "metadata.version",
            25,
            "group.version",
            1,
            "share.version",
            1,
            "streams.version",
            1,
            "transaction.version",
            2));

    private FeatureLevels() {}

    /** 0 for a feature that Weir lacks. */
    public static int levelOf(String feature) {
        return LEVELS.getOrDefault(feature, 0);
    }

    static ApiVersionsResponseData addTo(ApiVersionsResponseData response) {
        LEVELS.forEach((name, number) -> {
            short level = number.shortValue();
            response.supportedFeatures()
                    .add(new SupportedFeatureKey()
                            .setName(name)
                            .setMinVersion(level)
                            .setMaxVersion(level));
            response.finalizedFeatures()
                    .add(new FinalizedFeatureKey()
                            .setName(name)
                            .setMinVersionLevel(level)
                            .setMaxVersionLevel(level));
        });
        return response.setFinalizedFeaturesEpoch(EPOCH);
    }
}
