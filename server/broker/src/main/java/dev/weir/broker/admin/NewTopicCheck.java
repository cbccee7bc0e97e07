package dev.weir.broker.admin;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.metadata.CreateTopic;
import dev.weir.broker.metadata.SettingsEdit;
import dev.weir.broker.metadata.TopicChange;
import dev.weir.broker.metadata.TopicNames;
import dev.weir.broker.topicconfig.TopicDefaults;
import dev.weir.settings.SettingsException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableReplicaAssignment;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopicConfig;
import org.apache.kafka.common.protocol.Errors;

/** Checks one topic of a CreateTopics request, in this order: existence, name, settings, shape. */
record NewTopicCheck(
        Catalog catalog,
        Supplier<TopicDefaults> defaults,
        Supplier<TopicShape> defaultShape,
        ReplicaAssignments assignments)
        implements TopicRequest.Check<CreatableTopic> {
    private static final int USE_DEFAULT = -1;

    @Override
    public TopicChange apply(CreatableTopic topic) throws ItemRefusal {
        if (catalog.topic(topic.name()) != null) {
            throw new ItemRefusal(TopicNames.alreadyExists(topic.name()));
        }
        ItemRefusal.unlessSuccess(TopicNames.checkCreatable(topic.name()));
        Map<String, String> overrides = overrides(topic);
        return topic.assignments().isEmpty()
                ? countedShape(topic).create(topic.name(), overrides)
                : new CreateTopic(topic.name(), assignmentsOf(topic), overrides);
    }

    private Map<String, String> overrides(CreatableTopic topic) throws ItemRefusal {
        Map<String, String> given = new LinkedHashMap<>();
        for (CreatableTopicConfig config : topic.configs()) {
            if (config.value() == null) {
                throw new ItemRefusal(Errors.INVALID_CONFIG, config.name() + " has no value");
            }
            given.put(config.name(), config.value());
        }
        try {
            return defaults.get().checkNew(given);
        } catch (SettingsException e) {
            throw new ItemRefusal(SettingsEdit.refusal(e));
        }
    }

    private TopicShape countedShape(CreatableTopic topic) throws ItemRefusal {
        int replicas = topic.replicationFactor() == USE_DEFAULT
                ? defaultShape.get().replicationFactor()
                : topic.replicationFactor();
        int partitions =
                topic.numPartitions() == USE_DEFAULT ? defaultShape.get().partitions() : topic.numPartitions();
        if (replicas < 1) {
            throw new ItemRefusal(
                    Errors.INVALID_REPLICATION_FACTOR,
                    "The replication factor is " + replicas + ". Give 1 or more, or -1 for the default.");
        }
        if (partitions < 1) {
            throw new ItemRefusal(
                    Errors.INVALID_PARTITIONS,
                    "The partition count is " + partitions + ". Give 1 or more, or -1 for the default.");
        }
        return new TopicShape(partitions, replicas);
    }

    private List<List<Integer>> assignmentsOf(CreatableTopic topic) throws ItemRefusal {
        if (topic.numPartitions() != USE_DEFAULT || topic.replicationFactor() != USE_DEFAULT) {
            throw new ItemRefusal(
                    Errors.INVALID_REQUEST, "With assignments, the partition count and replication factor must be -1.");
        }
        int partitions = topic.assignments().size();
        List<List<Integer>> all = new ArrayList<>();
        for (int index = 0; index < partitions; index++) {
            CreatableReplicaAssignment assignment = topic.assignments().find(index);
            if (assignment == null) {
                throw new ItemRefusal(
                        Errors.INVALID_REPLICA_ASSIGNMENT,
                        "Partitions are numbered from 0 with no gaps, but " + index + " is missing.");
            }
            assignments.check(assignment.brokerIds());
            all.add(assignment.brokerIds());
            if (assignment.brokerIds().size() != all.get(0).size()) {
                throw new ItemRefusal(
                        Errors.INVALID_REPLICA_ASSIGNMENT, "Every partition needs the same number of replicas.");
            }
        }
        return all;
    }
}
