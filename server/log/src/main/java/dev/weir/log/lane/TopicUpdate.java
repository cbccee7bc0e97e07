package dev.weir.log.lane;

import dev.weir.log.TopicId;
import dev.weir.log.partition.Residence;
import dev.weir.log.segment.RollPolicy;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * All that one lane should hold of a topic, as of a metadata version. Listed partitions that the lane lacks are
 * created, and those that it has but are not listed are deleted; so an empty list deletes the topic.
 *
 * @param firstStrictProducerId producers with lower ids may have written to a deleted topic of the same name, so in a
 *     new partition they may start at any sequence
 * @param residences of those listed partitions that have moved or are moving
 */
public record TopicUpdate(
        long version,
        TopicId topic,
        List<Integer> partitions,
        RollPolicy rollPolicy,
        long firstStrictProducerId,
        Map<Integer, Residence> residences) {
    public TopicUpdate {
        partitions = List.copyOf(partitions);
        residences = Map.copyOf(residences);
    }

    public TopicUpdate(
            long version, TopicId topic, List<Integer> partitions, RollPolicy rollPolicy, long firstStrictProducerId) {
        this(version, topic, partitions, rollPolicy, firstStrictProducerId, Map.of());
    }

    public int residencesBytes() {
        return Integer.BYTES + residences.size() * (Integer.BYTES + Residence.BYTES);
    }

    public void writeResidencesTo(ByteBuffer out) {
        out.putInt(residences.size());
        new TreeMap<>(residences).forEach((index, residence) -> residence.writeTo(out.putInt(index)));
    }

    public TopicUpdate withResidencesFrom(ByteBuffer in) {
        Map<Integer, Residence> read = new HashMap<>();
        for (int left = in.getInt(); left > 0; left--) {
            read.put(in.getInt(), Residence.readFrom(in));
        }
        return new TopicUpdate(version, topic, partitions, rollPolicy, firstStrictProducerId, read);
    }

    public TopicUpdate(long version, TopicId topic, List<Integer> partitions, RollPolicy rollPolicy) {
        this(version, topic, partitions, rollPolicy, 0);
    }
}
