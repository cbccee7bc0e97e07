package dev.weir.admin;

import static dev.weir.admin.ClusterSession.await;
import static java.util.Objects.requireNonNull;

import dev.weir.channel.ChannelCall;
import dev.weir.channel.RecordFields;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.CreateTopicsResult;
import org.apache.kafka.clients.admin.DescribeConfigsOptions;
import org.apache.kafka.clients.admin.DescribeTopicsOptions;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.resource.Resource;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jspecify.annotations.Nullable;

/** Describes and creates topics, and writes single records. */
public record TopicAdmin(ClusterSession cluster) {
    private static final String LEGAL_NAME = "[A-Za-z0-9._-]{1,249}";

    /** The counts are null if the broker is too old, or too strict, to tell them in its reply. */
    public record Created(
            @Nullable Integer partitions, @Nullable Integer replicas) {}

    public static AdminRefusal noSuchTopic(String topic) {
        return AdminRefusal.Kind.NOT_FOUND.because("Topic '" + topic + "' does not exist");
    }

    public static String whyIllegal(String topic) {
        return "'" + topic + "' is not a legal topic name; use up to 249 letters, digits, '.', '_' and '-'";
    }

    public static boolean hasLeader(TopicPartitionInfo info) {
        return info.leader() != null && !info.leader().isEmpty();
    }

    public static List<TopicPartition> ledOf(TopicDescription topic) {
        return topic.partitions().stream()
                .filter(TopicAdmin::hasLeader)
                .map(info -> new TopicPartition(topic.name(), info.partition()))
                .toList();
    }

    public static boolean isInherited(ConfigEntry setting) {
        return setting.source() != ConfigEntry.ConfigSource.DYNAMIC_TOPIC_CONFIG;
    }

    /** Those that the caller may see. */
    public SortedSet<String> names(boolean withInternal) {
        SortedSet<String> names = new TreeSet<>(await(cluster.admin()
                .listTopics(new ListTopicsOptions().listInternal(withInternal))
                .names()));
        names.removeIf(name -> !cluster.rights().sees(ResourceType.TOPIC, name));
        return names;
    }

    /** By name, without those that are deleted meanwhile. */
    public Collection<TopicDescription> describeAll(boolean withInternal) {
        Map<String, TopicDescription> topics = new TreeMap<>();
        for (KafkaException failure : ClusterSession.awaitEach(
                        cluster.admin().describeTopics(names(withInternal)).topicNameValues(), topics::put)
                .values()) {
            if (!(failure instanceof UnknownTopicOrPartitionException)) {
                throw failure;
            }
        }
        return topics.values();
    }

    public TopicDescription describe(String topic) {
        return describe(topic, new DescribeTopicsOptions());
    }

    /** With the operations that the cluster allows on it. */
    public TopicDescription describeWithRights(String topic) {
        return describe(topic, new DescribeTopicsOptions().includeAuthorizedOperations(true));
    }

    /** Refuses a caller who may not do this to it. */
    public TopicDescription describeFor(AclOperation operation, String topic) {
        cluster.rights().require(operation, ResourceType.TOPIC, topic);
        TopicDescription description = describeWithRights(topic);
        cluster.rights().require(operation, ResourceType.TOPIC, topic, description.authorizedOperations());
        return description;
    }

    /** Refuses also if the name has come to stand for another topic. */
    public TopicDescription describeAgain(AclOperation operation, TopicDescription planned) {
        TopicDescription now = describeFor(operation, planned.name());
        if (!now.topicId().equals(planned.topicId())) {
            throw AdminRefusal.Kind.CONFLICT.because(
                    "Topic '" + now.name() + "' has been deleted and created again since the plan was made");
        }
        return now;
    }

    private TopicDescription describe(String topic, DescribeTopicsOptions options) {
        try {
            return requireNonNull(await(cluster.admin()
                            .describeTopics(List.of(topic), options)
                            .allTopicNames())
                    .get(topic));
        } catch (UnknownTopicOrPartitionException e) {
            throw noSuchTopic(topic);
        } catch (TopicAuthorizationException e) {
            throw AdminRefusal.Kind.FORBIDDEN.because(
                    CallerRights.lacking(AclOperation.DESCRIBE, ResourceType.TOPIC, topic));
        } catch (InvalidTopicException e) {
            throw AdminRefusal.Kind.NOT_FOUND.because(whyIllegal(topic));
        }
    }

    public Config settings(String topic) {
        return settings(topic, new DescribeConfigsOptions());
    }

    /** For a page, which can do without them, so it waits only briefly. */
    public Config explainedSettings(String topic) {
        return settings(
                topic, new DescribeConfigsOptions().includeDocumentation(true).timeoutMs(ClusterSession.BRIEF_MILLIS));
    }

    /** Empty if the caller may not see them. */
    public Optional<Config> settingsIfAllowed(String topic) {
        try {
            return cluster.rights()
                            .whyNot(AclOperation.DESCRIBE_CONFIGS, ResourceType.TOPIC, topic)
                            .isPresent()
                    ? Optional.empty()
                    : Optional.of(settings(topic));
        } catch (AuthorizationException e) {
            return Optional.empty();
        }
    }

    private Config settings(String topic, DescribeConfigsOptions options) {
        var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        return requireNonNull(await(cluster.admin()
                        .describeConfigs(List.of(resource), options)
                        .all())
                .get(resource));
    }

    /** By partition, for a tiered topic. Only Weir tells them, so a partition whose leader does not is left out. */
    public SortedMap<Integer, ChannelCall.PartitionSizes> tierSizes(TopicDescription topic) {
        SortedMap<Integer, ChannelCall.PartitionSizes> sizes = new TreeMap<>();
        topic.partitions().stream()
                .filter(TopicAdmin::hasLeader)
                .map(TopicPartitionInfo::leader)
                .distinct()
                .flatMap(leader -> cluster
                        .channel()
                        .ask(leader, ChannelCall.TIER_SIZES, new ChannelCall.OfTopic(topic.name()), cluster.timeout())
                        .stream())
                .flatMap(json -> RecordFields.fromJson(json, ChannelCall.TierSizes.class).partitions().stream())
                .forEach(partition -> sizes.put(partition.partition(), partition));
        return sizes;
    }

    public Created create(
            String name, Optional<Integer> partitions, Optional<Short> replicas, Map<String, String> settings) {
        if (cluster.rights()
                .whyNot(AclOperation.CREATE, ResourceType.CLUSTER, Resource.CLUSTER_NAME)
                .isPresent()) {
            cluster.rights().require(AclOperation.CREATE, ResourceType.TOPIC, name);
        }
        if (!name.matches(LEGAL_NAME)) {
            throw AdminRefusal.Kind.IMPOSSIBLE.because(whyIllegal(name));
        }
        CreateTopicsResult result =
                cluster.admin().createTopics(List.of(new NewTopic(name, partitions, replicas).configs(settings)));
        try {
            await(result.all());
        } catch (TopicExistsException e) {
            throw AdminRefusal.Kind.CONFLICT.because("Topic '" + name + "' already exists");
        }
        return new Created(ifTold(result.numPartitions(name)), ifTold(result.replicationFactor(name)));
    }

    private static @Nullable Integer ifTold(KafkaFuture<Integer> count) {
        return count.isCompletedExceptionally() ? null : await(count);
    }

    /** Describe the topic first, since a producer would create one whose name is misspelt. */
    public RecordMetadata produce(ProducerRecord<byte[], byte[]> record) {
        int requestMillis = (int) cluster.config().getOrDefault(ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, 10_000);
        Map<String, Object> settings = new HashMap<>(cluster.config());
        settings.put(ProducerConfig.LINGER_MS_CONFIG, 0);
        settings.put(ProducerConfig.MAX_BLOCK_MS_CONFIG, requestMillis);
        settings.put(ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, 2 * requestMillis);
        var producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
        try {
            return await(producer.send(record));
        } finally {
            producer.close(Duration.ZERO);
        }
    }
}
