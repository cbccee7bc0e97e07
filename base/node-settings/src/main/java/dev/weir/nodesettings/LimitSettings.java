package dev.weir.nodesettings;

import static dev.weir.settings.ValueType.integer;

import dev.weir.settings.Setting;
import dev.weir.settings.Settings;
import dev.weir.settings.ValueType;
import java.util.List;
import java.util.Optional;

/** The node's limits on what clients may make it hold. */
public final class LimitSettings {
    public static final Setting<Optional<Integer>> KAFKA_CONNECTIONS_MAX = Setting.optional(
                    "kafka_connections_max",
                    integer(1),
                    "Most Kafka connections. If unset, one for each 40 KiB of heap, up to two fifths of the limit on open files.")
            .dynamic();
    public static final Setting<Optional<Integer>> KAFKA_CONNECTIONS_MAX_PER_IP = Setting.optional(
                    "kafka_connections_max_per_ip", integer(1), "Most Kafka connections from one address.")
            .dynamic();
    public static final Setting<Integer> KAFKA_CONNECTION_IDLE_MS = Setting.of(
                    "kafka_connection_idle_ms",
                    integer(100),
                    600_000,
                    "How long a connection may go without a request before it is closed.")
            .dynamic();
    public static final Setting<Integer> KAFKA_HANDSHAKE_TIMEOUT_MS = Setting.of(
                    "kafka_handshake_timeout_ms",
                    integer(100),
                    10_000,
                    "How long a connection has to complete TLS and SASL.")
            .dynamic();
    public static final Setting<Integer> KAFKA_REQUEST_MAX_ELEMENTS = Setting.of(
                    "kafka_request_max_elements",
                    integer(100),
                    250_000,
                    "Most topics, partitions, groups and other list elements in one request. Records do not count.")
            .dynamic();

    public static final Setting<Integer> GROUP_MAX_SIZE = Setting.of(
                    "group_max_size", integer(1), 10_000, "Most members of one group.")
            .dynamic();
    public static final Setting<Integer> GROUPS_MAX = Setting.of(
                    "groups_max", integer(1), 100_000, "Most groups in one coordinator lane.")
            .dynamic();
    public static final Setting<Integer> TRANSACTIONAL_IDS_MAX = Setting.of(
                    "transactional_ids_max", integer(1), 100_000, "Most transactional ids in one coordinator lane.")
            .dynamic();

    public static final Setting<Optional<Long>> CLIENT_STATE_MAX_BYTES = Setting.optional(
                    "client_state_max_bytes",
                    ValueType.longInteger(1024 * 1024),
                    "The [heap for all state](limits.md#memory) that clients can grow, such as topics, commits, producers and fetch sessions. If unset, three fifths of the heap.")
            .dynamic();

    static final List<Setting<?>> ALL = List.of(
            CLIENT_STATE_MAX_BYTES,
            KAFKA_CONNECTIONS_MAX,
            KAFKA_CONNECTIONS_MAX_PER_IP,
            KAFKA_CONNECTION_IDLE_MS,
            KAFKA_HANDSHAKE_TIMEOUT_MS,
            KAFKA_REQUEST_MAX_ELEMENTS,
            GROUP_MAX_SIZE,
            GROUPS_MAX,
            TRANSACTIONAL_IDS_MAX);

    private LimitSettings() {}

    public static long clientStateBytes(Settings settings) {
        return settings.get(CLIENT_STATE_MAX_BYTES).orElse(Runtime.getRuntime().maxMemory() / 5 * 3);
    }
}
