package dev.weir.broker.fakes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.ProposalOutcome;
import dev.weir.log.TopicId;
import dev.weir.log.lane.TopicHost;
import dev.weir.log.lane.TopicUpdate;
import dev.weir.log.loop.Loop;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A data lane that keeps only which partitions it holds. It outlives the loops of a simulation. */
public final class FakeDataLane implements TopicHost {
    private final Map<TopicId, List<Integer>> partitions = new HashMap<>();
    private Loop loop;
    private long topicsVersion;
    private ProposalOutcome outcome = ProposalOutcome.APPLIED;
    private int commands;

    public void restart(Loop newLoop) {
        loop = newLoop;
    }

    /** OFFLINE also takes the lane offline. */
    public void answerWith(ProposalOutcome next) {
        outcome = next;
    }

    public Map<TopicId, List<Integer>> partitions() {
        return partitions;
    }

    public int commands() {
        return commands;
    }

    @Override
    public Loop loop() {
        return loop;
    }

    @Override
    public long topicsVersion() {
        assertThat(loop.isCurrent()).as("a lane is read on its own loop").isTrue();
        return topicsVersion;
    }

    @Override
    public void updateTopics(List<TopicUpdate> updates, Consumer<ProposalOutcome> done) {
        assertThat(updates).map(TopicUpdate::version).isSorted();
        commands++;
        loop.execute(() -> {
            ProposalOutcome fate = outcome;
            if (fate == ProposalOutcome.APPLIED) {
                updates.stream()
                        .filter(update -> update.version() > topicsVersion)
                        .forEach(this::apply);
            }
            loop.execute(() -> done.accept(fate));
        });
    }

    private void apply(TopicUpdate update) {
        topicsVersion = update.version();
        partitions.compute(update.topic(), (topic, old) -> update.partitions().isEmpty() ? null : update.partitions());
    }

    @Override
    public int leaderEpoch() {
        return 5;
    }

    @Override
    public boolean isOnline() {
        return outcome != ProposalOutcome.OFFLINE;
    }
}
