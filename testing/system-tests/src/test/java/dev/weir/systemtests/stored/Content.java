package dev.weir.systemtests.stored;

import java.util.List;
import java.util.stream.Stream;

/**
 * One kind of thing that a node stores. An archive holds each kind twice, under two names. Old archives never change, so
 * neither may what an existing kind writes or expects.
 */
interface Content {
    /** The names of the contents that are in checkpoints, and of those that are only in the journal. */
    String CHECKPOINTED = "old";

    String JOURNALED = "new";

    /** What the archive holds, in the order of writing and of checking. */
    static List<Content> ofANode(String archive) {
        List<Content> always = List.of(
                new PlainTopics(),
                new CompactedTopic(),
                new TieredTopic(),
                new Transactions(),
                new Groups(),
                new PipelineCheckpoint(),
                new Access(),
                new AppendTimes(),
                new BrokerSettings());
        return with(
                always,
                archive,
                new Schemas(),
                new ShareGroup(),
                new StreamsGroup(),
                new WindowCheckpoint(),
                new LargeBatches());
    }

    static List<Content> ofACluster(String archive) {
        return with(List.of(new ReplicatedTopic(), new DecidedTransaction()), archive, new MovedPartition());
    }

    private static List<Content> with(List<Content> always, String archive, Content... sinceVersion02) {
        return Archives.isEarly(archive)
                ? always
                : Stream.concat(always.stream(), Stream.of(sinceVersion02)).toList();
    }

    /** Every topic, group, id and user that it makes begins with the name. */
    void write(Node node, String name) throws Exception;

    void check(Node node, String name) throws Exception;
}
