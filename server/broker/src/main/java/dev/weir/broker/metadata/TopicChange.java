package dev.weir.broker.metadata;

import dev.weir.broker.catalog.Catalog;

/** Something to be done to one topic, checked against the topics as they are when its turn comes. */
public abstract sealed class TopicChange
        permits CreateTopic, AddPartitions, ConfigureTopic, DeleteTopic, MovePartitions {
    /** Leaves the draft as it is. */
    abstract TopicResult plan(MetadataBatch draft);

    abstract int addedPartitions(TopicIndex topics);

    public LaneNeeds laneNeeds(Catalog catalog, ClusterLayout layout) {
        return LaneNeeds.NONE;
    }
}
