package dev.weir.systemtests.stored;

import java.util.List;

/**
 * One kind of thing that a node stores. An archive holds each kind twice, under two names. Old archives never change, so
 * neither may what an existing kind writes or expects.
 */
interface Content {
    /** The names of the contents that are in checkpoints, and of those that are only in the journal. */
    String CHECKPOINTED = "old";

    String JOURNALED = "new";

    /** In the order of writing and of checking. */
    List<Content> OF_A_NODE = List.of(
            new PlainTopics(),
            new CompactedTopic(),
            new TieredTopic(),
            new Transactions(),
            new Groups(),
            new PipelineCheckpoint(),
            new Access(),
            new AppendTimes(),
            new BrokerSettings());

    List<Content> OF_A_CLUSTER = List.of(new ReplicatedTopic(), new DecidedTransaction());

    /** Every topic, group, id and user that it makes begins with the name. */
    void write(Node node, String name) throws Exception;

    void check(Node node, String name) throws Exception;
}
