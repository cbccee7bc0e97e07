package dev.weir.broker.topicconfig;

import static dev.weir.settings.ValueType.bool;
import static dev.weir.settings.ValueType.integer;
import static dev.weir.settings.ValueType.list;
import static dev.weir.settings.ValueType.longInteger;
import static dev.weir.settings.ValueType.string;

import dev.weir.settings.Setting;
import java.util.List;

/** Kafka's settings that tune machinery which Weir lacks. They are checked, kept and reported, and do nothing. */
final class InertTopicSettings {
    private static final String NO_DELAY = "No effect: a segment is uploaded as soon as it closes.";
    private static final String RAFT =
            "No effect: replicas follow by Raft, and only one that has every record is elected.";
    private static final String OWN_FILES = "No effect: Weir lays out and removes its files in its own way.";

    static final List<Setting<?>> ALL = List.of(
            Setting.of("remote.copy.lag.bytes", longInteger(-1), -1L, NO_DELAY),
            Setting.of("remote.copy.lag.ms", longInteger(-1), 0L, NO_DELAY),
            Setting.of("follower.replication.throttled.replicas", list(string()), List.of(), RAFT),
            Setting.of("leader.replication.throttled.replicas", list(string()), List.of(), RAFT),
            Setting.of("unclean.leader.election.enable", bool(), false, RAFT),
            Setting.of("file.delete.delay.ms", longInteger(0), 60_000L, OWN_FILES),
            Setting.of("index.interval.bytes", integer(0), 4096, OWN_FILES),
            Setting.of("preallocate", bool(), false, OWN_FILES),
            Setting.of("segment.index.bytes", integer(4), 10 << 20, OWN_FILES),
            Setting.of("segment.jitter.ms", longInteger(0), 0L, OWN_FILES));

    private InertTopicSettings() {}
}
