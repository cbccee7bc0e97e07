package dev.weir.nodesettings;

import dev.weir.settings.Setting;
import dev.weir.settings.Settings;
import dev.weir.settings.ValueType;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** The node settings of its object store. */
public final class TierSettings {
    private static final long MIB = 1024 * 1024;

    public static final Setting<Optional<String>> CLOUD_STORAGE_URL = Setting.optional(
            "cloud_storage_url",
            ValueType.string(),
            "Where tiered topics go: s3://BUCKET/PREFIX or file://DIRECTORY. It must be the same store on every node.");
    public static final Setting<Optional<String>> CLOUD_STORAGE_ENDPOINT = Setting.optional(
            "cloud_storage_endpoint",
            ValueType.string(),
            "The URL of an S3 service other than Amazon's. Buckets are then addressed by path.");
    public static final Setting<Optional<String>> CLOUD_STORAGE_REGION = Setting.optional(
            "cloud_storage_region",
            ValueType.string(),
            "The bucket's region. Without it the AWS SDK's own settings decide, or us-east-1 with an endpoint.");
    public static final Setting<Long> CLOUD_STORAGE_CACHE_BYTES = Setting.of(
            "cloud_storage_cache_bytes",
            ValueType.longInteger(16 * MIB, 1024 * 1024 * MIB),
            256 * MIB,
            "The most disk space that downloaded records take.");

    public static final Setting<Long> CLOUD_STORAGE_ORPHAN_AGE_MS = Setting.of(
                    "cloud_storage_orphan_age_ms",
                    ValueType.longInteger(1000),
                    TimeUnit.DAYS.toMillis(3),
                    "How long an object that belongs to no segment, such as one that a crash left behind, stays in the store before it is deleted.")
            .dynamic();

    static final List<Setting<?>> ALL = List.of(
            CLOUD_STORAGE_URL,
            CLOUD_STORAGE_ENDPOINT,
            CLOUD_STORAGE_REGION,
            CLOUD_STORAGE_CACHE_BYTES,
            CLOUD_STORAGE_ORPHAN_AGE_MS);

    private TierSettings() {}

    static void check(Settings settings) {
        require(
                settings,
                CLOUD_STORAGE_URL,
                "s3://[A-Za-z0-9][\\w.-]+(/.*)?|file://.+",
                "s3://BUCKET/PREFIX or file://DIRECTORY");
        require(
                settings,
                CLOUD_STORAGE_ENDPOINT,
                "https?://[\\w.:\\[\\]-]+(/[\\w./-]*)?",
                "a URL that begins with http:// or https://");
        require(settings, CLOUD_STORAGE_REGION, "[\\w-]+", "the name of a region, such as eu-west-1");
    }

    private static void require(Settings settings, Setting<Optional<String>> setting, String form, String wanted) {
        settings.get(setting).filter(value -> !value.matches(form)).ifPresent(value -> {
            String detail = "%s cannot be '%s': it must be %s".formatted(setting, value, wanted);
            throw settings.refusal(setting, detail);
        });
    }
}
