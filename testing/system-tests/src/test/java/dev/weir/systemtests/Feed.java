package dev.weir.systemtests;

import java.util.Map;

/** A service that a checkpointed input reads. Record n has the value n, the key n % keys and the partition n % partitions. */
interface Feed {
    void create(String name, int partitions) throws Exception;

    /** Writes the records [from, to). */
    void write(String name, int keys, int from, int to) throws Exception;

    /** The input's YAML, with quick commits and these further settings, each after a comma. */
    String input(String name, String settings);

    /** How many records lie at or below the checkpoints. */
    long committed(String name) throws Exception;

    /** The settings by which a member that is silent for two seconds loses its partitions. */
    String impatientMembership();

    /** The settings by which an instance soon gets back the partitions of its killed self. */
    String quickRestart();

    /** Enough records to pause a partition, when they are in two. */
    int many();

    /** Settings of the pipeline, for a feed whose {@link #many} records are too few to fill a window. */
    default String budgetThatPauses() {
        return "";
    }

    Map<String, Object> metadataOfFourthInTen();
}
