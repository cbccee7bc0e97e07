package dev.weir.nodesettings;

import dev.weir.settings.Setting;
import dev.weir.settings.ValueType;
import java.util.List;

/** The node settings for reading stored files back to find damage. */
public final class ScrubSettings {
    public static final Setting<Long> STORAGE_SCRUB_BYTES_PER_SECOND = Setting.of(
                    "storage_scrub_bytes_per_second",
                    ValueType.longInteger(1024),
                    8L * 1024 * 1024,
                    "The most bytes a second that this node reads in the background to check its segments for damage.")
            .dynamic();
    public static final Setting<Long> STORAGE_SCRUB_INTERVAL_MS = Setting.of(
                    "storage_scrub_interval_ms",
                    ValueType.longInteger(100),
                    86_400_000L,
                    "How often every segment is read back, if the rate allows. The first pass begins within a minute of a start.")
            .dynamic();

    static final List<Setting<?>> ALL = List.of(STORAGE_SCRUB_BYTES_PER_SECOND, STORAGE_SCRUB_INTERVAL_MS);

    private ScrubSettings() {}
}
