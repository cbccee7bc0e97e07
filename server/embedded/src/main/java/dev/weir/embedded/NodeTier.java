package dev.weir.embedded;

import dev.weir.broker.Broker;
import dev.weir.console.metrics.MetricFamilies;
import dev.weir.log.archive.SegmentArchive;
import dev.weir.log.disk.DataDirectory;
import dev.weir.nodesettings.TierSettings;
import dev.weir.settings.LiveSettings;
import dev.weir.tier.StoreArchive;
import dev.weir.tier.store.StoreException;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Opens a node's archive, if it has an object store, and gives its figures as series. */
final class NodeTier {
    private final LiveSettings settings;
    private volatile @Nullable StoreArchive archive;

    NodeTier(LiveSettings settings) {
        this.settings = settings;
    }

    @Nullable
    SegmentArchive open(DataDirectory directory) throws IOException {
        if (settings.get(TierSettings.CLOUD_STORAGE_URL).isPresent()) {
            StoreArchive opened = StoreArchive.open(settings.current(), directory);
            settings.watch(opened::reconfigure);
            archive = opened;
        }
        return archive;
    }

    Optional<MultiCollector> collectorOf(Broker broker) {
        return Optional.ofNullable(archive).map(opened -> () -> seriesOf(broker, opened));
    }

    private static MetricSnapshots seriesOf(Broker broker, StoreArchive archive) {
        MetricFamilies families = new MetricFamilies();
        broker.tierUsage().forEach((topic, usage) -> {
            Labels labels = Labels.of("topic", topic);
            families.gauge(
                    "weir_tier_local_bytes",
                    "Records on this node's disk, in the partitions that it leads.",
                    labels,
                    usage.localBytes());
            families.gauge(
                    "weir_tier_remote_bytes",
                    "Records in the object store, in the partitions that this node leads.",
                    labels,
                    usage.remoteBytes());
            families.gauge(
                    "weir_tier_upload_backlog_bytes",
                    "Closed segments that are yet to be uploaded.",
                    labels,
                    usage.backlogBytes());
        });
        Optional<StoreException.Reason> trouble = archive.health().trouble();
        for (StoreException.Reason reason : StoreException.Reason.values()) {
            families.gauge(
                    "weir_tier_store_failing",
                    "1 while the object store fails for this reason.",
                    Labels.of("reason", reason.name().toLowerCase(Locale.ROOT)),
                    trouble.equals(Optional.of(reason)) ? 1 : 0);
        }
        families.gauge(
                "weir_tier_store_failing",
                "1 while the object store fails for this reason.",
                Labels.of("reason", "foreign"),
                archive.isForeign() ? 1 : 0);
        families.counter(
                "weir_tier_store_failures",
                "Calls to the object store that failed.",
                Labels.EMPTY,
                archive.health().failures());
        families.counter("weir_tier_uploaded_bytes", "Bytes uploaded.", Labels.EMPTY, archive.uploadedBytes());
        families.counter(
                "weir_tier_downloaded_bytes",
                "Bytes downloaded into the cache.",
                Labels.EMPTY,
                archive.downloadedBytes());
        return families.snapshots();
    }
}
