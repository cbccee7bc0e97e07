package dev.weir.embedded;

import dev.weir.broker.fetch.FetchStats;
import dev.weir.broker.stats.BrokerStats;
import dev.weir.broker.stats.FileRole;
import dev.weir.broker.stats.LatencyHistogram;
import dev.weir.console.metrics.MetricFamilies;
import dev.weir.log.lane.DamageCounts;
import dev.weir.log.memory.StateBudget;
import dev.weir.log.memory.StateKind;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;

/** A broker's own figures as series. */
record BrokerMetrics(BrokerStats stats, StateBudget budget) {
    /** Two, so that a disk that cannot be listed costs only its own series. */
    List<MultiCollector> collectors() {
        return List.of(this::requestMetrics, this::disk);
    }

    private MetricSnapshots requestMetrics() {
        MetricFamilies families = new MetricFamilies();
        stats.requests().byApi().forEach((api, timings) -> {
            Labels labels = Labels.of("api", api.name);
            families.counter(
                    "weir_broker_requests",
                    "Requests answered.",
                    labels,
                    LongStream.of(timings.counts()).sum());
            add(
                    families,
                    "weir_broker_request_duration_seconds",
                    "From decoding a request to having its response.",
                    labels,
                    timings);
        });
        for (FileRole role : FileRole.values()) {
            add(
                    families,
                    "weir_broker_fsync_duration_seconds",
                    "Time of each sync.",
                    labelsOf(role),
                    stats.syncsOf(role));
        }
        for (StateKind kind : List.of(StateKind.values())) {
            if (kind != StateKind.PLOTS) {
                families.gauge(
                        "weir_broker_client_state_bytes",
                        "Heap that is counted for what clients have made the node hold.",
                        Labels.of("kind", kind.name().toLowerCase(Locale.ROOT)),
                        budget.used(kind));
                families.counter(
                        "weir_broker_client_state_refusals",
                        "Times that the budget had no room for more of this kind.",
                        Labels.of("kind", kind.name().toLowerCase(Locale.ROOT)),
                        budget.refusals(kind));
            }
        }
        families.gauge(
                "weir_broker_client_state_free_bytes",
                "What is left of the budget for stored state, beside each kind's own share.",
                Labels.EMPTY,
                budget.freeBytes());
        families.gauge(
                "weir_broker_client_state_limit_bytes",
                "The whole budget for clients' state.",
                Labels.EMPTY,
                budget.limitBytes());
        families.gauge(
                "weir_broker_buffer_bytes",
                "Direct memory in the pool for requests and responses.",
                Labels.EMPTY,
                stats.bufferBytes().getAsLong());
        families.gauge(
                "weir_broker_disk_wait_seconds",
                "How long the oldest read, write or sync of a journal has been under way.",
                Labels.EMPTY,
                stats.disk().longestWaitNanos() / 1e9);
        for (DamageCounts.Subject subject : DamageCounts.Subject.values()) {
            Labels kind = Labels.of("kind", subject.name().toLowerCase(Locale.ROOT));
            families.counter(
                    "weir_storage_damage_found",
                    "Times that damage was found.",
                    kind,
                    stats.damage().found(subject));
            families.counter(
                    "weir_storage_repairs",
                    "Times that damage was repaired.",
                    kind,
                    stats.damage().repaired(subject));
        }
        FetchStats fetches = stats.fetches();
        Labels none = Labels.EMPTY;
        families.gauge(
                "weir_broker_connections",
                "Open connections of Kafka clients.",
                none,
                stats.connections().getAsInt());
        families.gauge(
                "weir_broker_parked_fetches", "Fetches that are waiting for records.", none, fetches.waitingFetches());
        families.gauge("weir_broker_fetch_sessions", "Incremental fetch sessions.", none, fetches.sessions());
        families.counter(
                "weir_broker_fetch_wakeups",
                "Times that a change in a partition woke a fetch.",
                none,
                fetches.wakeUps());
        families.counter(
                "weir_broker_fetch_partition_reads",
                "Times that a fetch looked at a partition.",
                none,
                fetches.partitionReads());
        return families.snapshots();
    }

    private MetricSnapshots disk() {
        MetricFamilies families = new MetricFamilies();
        try {
            stats.usage()
                    .bytes()
                    .forEach((role, bytes) -> families.gauge(
                            "weir_broker_disk_used_bytes", "Size of the data directory.", labelsOf(role), bytes));
            families.gauge("weir_broker_disk_free_bytes", "Free space on its disk.", Labels.EMPTY, stats.freeBytes());
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
        return families.snapshots();
    }

    private static void add(
            MetricFamilies families, String name, String help, Labels labels, LatencyHistogram timings) {
        ClassicHistogramBuckets buckets =
                ClassicHistogramBuckets.of(LatencyHistogram.boundsInSeconds(), timings.counts());
        families.histogram(name, help, labels, buckets, timings.totalSeconds());
    }

    private static Labels labelsOf(FileRole role) {
        return Labels.of("file", role.name().toLowerCase(Locale.ROOT));
    }
}
