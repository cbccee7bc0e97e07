package dev.weir.admin.plan;

import static dev.weir.admin.ClusterSession.await;

import dev.weir.admin.AdminRefusal;
import dev.weir.admin.ClusterSession;
import dev.weir.admin.TopicAdmin;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.AlterConfigsOptions;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.CreatePartitionsOptions;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.resource.ResourceType;
import org.jspecify.annotations.Nullable;

/**
 * Changes a topic's settings, and adds partitions.
 *
 * @param partitions the new total, or null to keep it
 */
public record TopicAlteration(
        TopicDescription topic, List<Edit> edits, @Nullable Integer partitions) {
    /** The settings that decide for how long records are kept. */
    private static final Set<String> RETENTION =
            Set.of(TopicConfig.RETENTION_MS_CONFIG, TopicConfig.RETENTION_BYTES_CONFIG);

    /**
     * One setting.
     *
     * @param before null if the caller may not see it
     * @param after null to return to the default
     */
    public record Edit(
            String name, @Nullable String before, @Nullable String after) {
        private AlterConfigOp operation() {
            return new AlterConfigOp(
                    new ConfigEntry(name, after),
                    after == null ? AlterConfigOp.OpType.DELETE : AlterConfigOp.OpType.SET);
        }

        /** The cluster has found the value valid by now. A default is not known, so it may be anything. */
        private boolean mayLoseRecords() {
            if (name.equals(TopicConfig.CLEANUP_POLICY_CONFIG)) {
                return before == null || after == null || !policies(before).containsAll(policies(after));
            }
            return RETENTION.contains(name)
                    && (after == null || limit(after) < (before == null ? Long.MAX_VALUE : limit(before)));
        }

        private static List<String> policies(String list) {
            return Stream.of(list.split(",", -1)).map(String::strip).toList();
        }

        private static long limit(String value) {
            long limit = Long.parseLong(value.trim());
            return limit < 0 ? Long.MAX_VALUE : limit;
        }
    }

    /** The cluster checks every part now, so a refused one leaves the others unapplied. */
    public static TopicAlteration plan(
            ClusterSession cluster,
            String name,
            Map<String, String> set,
            Collection<String> unset,
            @Nullable Integer partitions) {
        unset.stream().filter(set::containsKey).findAny().ifPresent(setting -> {
            throw AdminRefusal.Kind.MALFORMED.because("'" + setting + "' cannot be both set and unset");
        });
        boolean editsSettings = !set.isEmpty() || !unset.isEmpty();
        TopicAdmin topics = new TopicAdmin(cluster);
        TopicDescription topic =
                topics.describeFor(editsSettings ? AclOperation.ALTER_CONFIGS : AclOperation.DESCRIBE, name);
        Optional<Config> settings = editsSettings ? topics.settingsIfAllowed(name) : Optional.empty();
        // A cluster lets any name be unset, so a misspelt one would seem to have worked.
        for (String setting : unset) {
            if (settings.isPresent() && settings.get().get(setting) == null) {
                throw AdminRefusal.Kind.IMPOSSIBLE.because("Topic '" + name + "' has no setting '" + setting + "'");
            }
        }
        List<Edit> edits = Stream.concat(set.keySet().stream(), unset.stream().distinct())
                .map(setting -> new Edit(setting, valueIn(settings, setting), set.get(setting)))
                .toList();
        var change = new TopicAlteration(topic, edits, partitions);
        change.send(cluster, true);
        return change;
    }

    private static @Nullable String valueIn(Optional<Config> settings, String name) {
        return settings.map(config -> config.get(name)).map(ConfigEntry::value).orElse(null);
    }

    public List<String> warnings() {
        return edits.stream()
                .filter(Edit::mayLoseRecords)
                .map(edit -> "With this change to " + edit.name()
                        + ", records that the topic has now may be deleted for good.")
                .toList();
    }

    public void apply(ClusterSession cluster) {
        TopicAdmin topics = new TopicAdmin(cluster);
        topics.describeAgain(edits.isEmpty() ? AclOperation.DESCRIBE : AclOperation.ALTER_CONFIGS, topic);
        Optional<Config> settings = edits.isEmpty() ? Optional.empty() : topics.settingsIfAllowed(topic.name());
        for (Edit edit : edits) {
            String now = valueIn(settings, edit.name());
            if (!Objects.equals(now, edit.before()) && !Objects.equals(now, edit.after())) {
                throw AdminRefusal.Kind.CONFLICT.because(
                        edit.name() + " has been changed to '" + now + "' since the plan was made. Make a new plan");
            }
        }
        send(cluster, false);
    }

    /** Partitions cannot be taken away again, so they are added last. */
    private void send(ClusterSession cluster, boolean onlyChecks) {
        if (!edits.isEmpty()) {
            var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic.name());
            Collection<AlterConfigOp> operations =
                    edits.stream().map(Edit::operation).toList();
            await(cluster.admin()
                    .incrementalAlterConfigs(
                            Map.of(resource, operations), new AlterConfigsOptions().validateOnly(onlyChecks))
                    .all());
        }
        if (partitions != null) {
            cluster.rights().require(AclOperation.ALTER, ResourceType.TOPIC, topic.name());
            await(cluster.admin()
                    .createPartitions(
                            Map.of(topic.name(), NewPartitions.increaseTo(partitions)),
                            new CreatePartitionsOptions().validateOnly(onlyChecks))
                    .all());
        }
    }
}
