package dev.weir.log.lane;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.archive.DescribedTopic;
import dev.weir.log.archive.DescriptionName;
import dev.weir.log.archive.ObjectName;
import dev.weir.log.archive.StoreMark;
import dev.weir.log.partition.DescriptionFormat;
import dev.weir.log.partition.PartitionDescription;
import dev.weir.log.partition.PartitionDescription.Unfinished;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.partition.RetentionPolicy;
import dev.weir.log.partition.TierPolicy;
import dev.weir.log.segment.Segment;
import dev.weir.log.sim.Batches;
import dev.weir.log.sim.FakeArchive;
import dev.weir.log.transaction.AbortedTransaction;
import dev.weir.log.transaction.TransactionDecision;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class PartitionDescriberTest {
    private static final TierPolicy POLICY = new TierPolicy(true, new RetentionPolicy(-1, 0), false);

    private LaneRig rig;
    private FakeArchive archive;
    private Optional<DescribedTopic> topic =
            Optional.of(new DescribedTopic("history", 2, Map.of("retention.ms", "-1")));

    private void open(long seed) throws IOException {
        rig = new LaneRig(seed);
        archive = new FakeArchive(rig.simulation.background());
        rig.archive = archive;
        rig.open();
        rig.update(new TopicUpdate(1, LaneRig.TOPIC, List.of(0, 1), LaneRig.SMALL_SEGMENTS));
    }

    private void sweep() {
        rig.onLoop(() -> {
            rig.lane.replica().describe(id -> topic);
            rig.lane.replica().tier(id -> topic.map(unused -> POLICY));
        });
    }

    private void passSeconds(int seconds) {
        for (int second = 0; second < seconds; second++) {
            sweep();
            rig.simulation.advance(1000);
        }
    }

    private Set<DescriptionName> names() {
        return Set.copyOf(archive.descriptionsOf(rig.lane.id()).keySet());
    }

    private PartitionDescription onlyDescription() throws IOException {
        assertThat(names()).hasSize(1);
        return DescriptionFormat.decode(
                archive.descriptionsOf(rig.lane.id()).get(names().iterator().next()), rig.lane.id(), "key");
    }

    @Property(tries = 30)
    void throughCrashesDeletesAndAFailingStoreOneDescriptionEndsUpRight(@ForAll long seed) throws IOException {
        open(seed);
        Random random = rig.simulation.random();
        for (int step = 0; step < 80; step++) {
            archive.failWhen(() -> random.nextInt(12) == 0);
            int action = random.nextInt(100);
            PartitionLog log = rig.partition(0);
            if (action < 35) {
                rig.fill(0, random.nextInt(6));
            } else if (action < 90) {
                rig.simulation.skip(700);
                sweep();
            } else if (action < 95) {
                rig.advanceStart(0, log.startOffset() + random.nextLong(1 + log.endOffset() - log.startOffset()));
            } else {
                rig.crashAndRecover();
            }
            for (int left = random.nextInt(12); left > 0; left--) {
                rig.simulation.step();
            }
        }
        archive.failWhen(() -> false);
        passSeconds(30);

        PartitionDescription described = onlyDescription();
        assertThat(described.topic()).isEqualTo(topic.orElseThrow());
        assertThat(described.startOffset()).isEqualTo(rig.partition(0).startOffset());
        assertThat(described.segments().stream()
                        .map(PartitionDescription.Uploaded::object)
                        .toList())
                .isEqualTo(rig.partition(0).segments().stream()
                        .filter(Segment::isUploaded)
                        .map(Segment::object)
                        .toList());
    }

    @Test
    void aNewTermRewritesOnlyWhatHasChanged() throws IOException {
        open(1);
        rig.fill(0, 20);
        passSeconds(5);
        Set<DescriptionName> before = names();
        rig.kill();
        rig.open();
        passSeconds(5);
        assertThat(names()).hasSize(1).isEqualTo(before);

        topic = Optional.of(new DescribedTopic("history", 2, Map.of("retention.ms", "5")));
        passSeconds(2);
        assertThat(onlyDescription().topic().settings()).isEqualTo(Map.of("retention.ms", "5"));
    }

    @Test
    void aLaneThatDoesNotOwnTheStoreDescribesNothing() throws IOException {
        open(1);
        rig.fill(0, 20);
        passSeconds(5);
        Set<DescriptionName> before = names();
        StoreMark own = archive.readMark(rig.lane.id()).latest();
        archive.writeMark(rig.lane.id(), new StoreMark(own.sequence() + 1, own.token() + 1));

        rig.advanceStart(0, 10);
        passSeconds(20);
        topic = Optional.empty();
        passSeconds(20);
        assertThat(archive.objectionOf(rig.lane.id())).contains("is behind it");
        assertThat(names()).hasSize(1).isEqualTo(before);
    }

    @Test
    void aPartitionThatHasLeftStaysWholeInTheStoreWhileItsNextLaneDescribesIt() throws IOException {
        open(1);
        rig.fill(0, 20);
        passSeconds(5);
        List<ObjectName> objects = archive.names();
        rig.update(new TopicUpdate(2, LaneRig.TOPIC, List.of(1), LaneRig.SMALL_SEGMENTS));

        passSeconds(4);
        assertThat(onlyDescription().segments()).hasSize(2);
        assertThat(archive.names()).isEqualTo(objects);
        passSeconds(4);
        assertThat(names()).isEmpty();
        assertThat(archive.names()).isEmpty();
    }

    @Test
    void aTransactionIsUnfinishedUntilItCommitsOrItsAbortMarkerIsUploaded() throws IOException {
        open(1);
        rig.append(0, 1, Batches.transactional(7, 0, 0, "aborted"));
        rig.append(0, 1, Batches.transactional(8, 0, 0, "committed"));
        rig.fill(0, 8);
        passSeconds(5);
        assertThat(onlyDescription().unfinished())
                .containsExactly(new Unfinished(7, 0, 1, 1), new Unfinished(8, 1, 2, 1));

        rig.end(8, 0, 1, TransactionDecision.COMMIT);
        passSeconds(2);
        assertThat(onlyDescription().unfinished()).containsExactly(new Unfinished(7, 0, 1, 1));
        rig.end(7, 0, 1, TransactionDecision.ABORT);
        passSeconds(2);
        assertThat(onlyDescription().unfinished()).containsExactly(new Unfinished(7, 0, 1, 1));

        rig.fill(0, 8);
        passSeconds(3);
        assertThat(onlyDescription().unfinished()).isEmpty();
        assertThat(onlyDescription().aborted())
                .map(AbortedTransaction::producerId)
                .containsExactly(7L);
    }
}
