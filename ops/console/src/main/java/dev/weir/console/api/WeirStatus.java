package dev.weir.console.api;

import static java.util.Objects.requireNonNull;

import dev.weir.console.kafka.ClusterSession;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.jspecify.annotations.Nullable;

/** What a Weir cluster says of itself, in the settings of a reserved resource that are named KIND.NUMBER.FIELD. */
record WeirStatus(Collection<ConfigEntry> entries) {
    private static final ConfigResource RESOURCE =
            new ConfigResource(ConfigResource.Type.CLIENT_METRICS, "__weir_cluster");
    private static final Set<String> NUMBERS = Set.of("lanes", "leads", "partitions", "leader", "term");
    private static final Set<String> LISTS = Set.of("replicas", "in_sync");

    /** Without entries for any other cluster, and for a node that runs alone. */
    static WeirStatus of(ClusterSession cluster) {
        try {
            return new WeirStatus(requireNonNull(ClusterSession.await(cluster.admin()
                                    .describeConfigs(List.of(RESOURCE))
                                    .all())
                            .get(RESOURCE))
                    .entries());
        } catch (InvalidRequestException | UnsupportedVersionException e) {
            return new WeirStatus(List.of());
        }
    }

    /** By number, which each also has in the field that is named for its kind. */
    SortedMap<Integer, JsonObject> numbered(String kind) {
        SortedMap<Integer, JsonObject> found = new TreeMap<>();
        for (ConfigEntry entry : entries) {
            String[] name = entry.name().split("\\.", 3);
            if (name.length == 3 && name[0].equals(kind)) {
                found.computeIfAbsent(Integer.valueOf(name[1]), number -> JsonObject.of(kind, number))
                        .and(name[2], typed(name[2], entry.value()));
            }
        }
        return found;
    }

    List<String> faults() {
        return entries.stream()
                .filter(entry -> entry.name().startsWith("problem."))
                .sorted(Comparator.comparing(
                        entry -> Integer.valueOf(entry.name().split("\\.", 3)[1])))
                .map(ConfigEntry::value)
                .toList();
    }

    private static @Nullable Object typed(String field, String text) {
        if (LISTS.contains(field)) {
            return Stream.of(text.split(",", -1))
                    .filter(part -> !part.isEmpty())
                    .map(Integer::valueOf)
                    .toList();
        }
        return text.isEmpty() ? null : NUMBERS.contains(field) ? Integer.valueOf(text) : text;
    }
}
