package dev.weir.broker.group.assign;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PartitionAssignorTest {
    private static final TopicId A = new TopicId(0, 1);
    private static final TopicId B = new TopicId(0, 2);

    private static List<PartitionAssignor.Subscriber> subscribers(
            List<Set<TopicId>> topics, List<Set<PartitionId>> previous) {
        return IntStream.range(0, topics.size())
                .mapToObj(i -> new PartitionAssignor.Subscriber(
                        topics.get(i), i < previous.size() ? previous.get(i) : Set.of()))
                .toList();
    }

    private static Map<TopicId, Integer> randomTopics(Random random) {
        Map<TopicId, Integer> counts = new HashMap<>();
        IntStream.rangeClosed(0, random.nextInt(6)).forEach(i -> counts.put(new TopicId(0, i), 1 + random.nextInt(20)));
        return counts;
    }

    @Property(tries = 300)
    void eachPartitionGoesToOneSubscriberAndAskingAgainChangesNothing(
            @ForAll long seed, @ForAll PartitionAssignor assignor) {
        Random random = new Random(seed);
        Map<TopicId, Integer> counts = randomTopics(random);
        List<Set<TopicId>> topics = Stream.generate(() -> counts.keySet().stream()
                        .filter(topic -> random.nextBoolean())
                        .collect(Collectors.toSet()))
                .limit(1 + random.nextInt(8))
                .toList();
        List<Set<PartitionId>> shares = assignor.assign(subscribers(topics, List.of()), counts);

        assertThat(shares.stream().flatMap(Set::stream))
                .doesNotHaveDuplicates()
                .hasSize(topics.stream()
                        .flatMap(Set::stream)
                        .distinct()
                        .mapToInt(counts::get)
                        .sum());
        for (int i = 0; i < shares.size(); i++) {
            for (PartitionId partition : shares.get(i)) {
                assertThat(topics.get(i)).contains(partition.topic());
                for (int other = 0; assignor == PartitionAssignor.UNIFORM && other < shares.size(); other++) {
                    if (topics.get(other).contains(partition.topic())) {
                        assertThat(shares.get(i).size() - shares.get(other).size())
                                .isLessThan(2);
                    }
                }
            }
        }
        assertThat(assignor.assign(subscribers(topics, shares), counts)).isEqualTo(shares);
    }

    @Property(tries = 300)
    void aNewcomerTakesItsShareAndNothingElseMoves(@ForAll long seed) {
        Random random = new Random(seed);
        Map<TopicId, Integer> counts = randomTopics(random);
        int members = 1 + random.nextInt(8);
        var before = PartitionAssignor.UNIFORM.assign(
                subscribers(Collections.nCopies(members, counts.keySet()), List.of()), counts);
        var after = PartitionAssignor.UNIFORM.assign(
                subscribers(Collections.nCopies(members + 1, counts.keySet()), before), counts);

        for (int i = 0; i < members; i++) {
            assertThat(before.get(i).containsAll(after.get(i))).isTrue();
        }
        assertThat(after.get(members))
                .hasSize(counts.values().stream().mapToInt(count -> count).sum() / (members + 1));
    }

    @Test
    void rangesAreTheSameInTopicsOfOneSize() {
        var shares = PartitionAssignor.RANGE.assign(
                subscribers(Collections.nCopies(2, Set.of(A, B)), List.of()), Map.of(A, 3, B, 3));

        assertThat(shares.get(1)).containsExactlyInAnyOrder(new PartitionId(A, 2), new PartitionId(B, 2));
    }
}
