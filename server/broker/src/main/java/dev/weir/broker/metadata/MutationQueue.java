package dev.weir.broker.metadata;

import dev.weir.log.ProposalOutcome;
import dev.weir.log.table.StateTable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out mutations one batch at a time. Those that arrive during a batch make up the next. */
final class MutationQueue {
    private static final Logger LOG = LoggerFactory.getLogger(MutationQueue.class);
    private static final int LOGGED_RECORDS = 20;
    /** Keeps a batch, and so a journal entry, within a few megabytes. */
    private static final int BATCH_RECORDS = 1_000;

    private final StateTable table;
    private final TopicIndex index;
    private final TopicRollout rollout;
    private final PublishedCatalog catalog;
    /** A connection has at most one mutation waiting. */
    private final Queue<MetadataMutation> waiting = new ArrayDeque<>();

    private long version;
    private boolean busy = true;

    /** Takes mutations at once, but holds them until {@link #resume()}. */
    MutationQueue(StateTable table, TopicIndex index, TopicRollout rollout, PublishedCatalog catalog, long version) {
        this.table = table;
        this.index = index;
        this.rollout = rollout;
        this.catalog = catalog;
        this.version = version;
    }

    void add(MetadataMutation mutation) {
        waiting.add(mutation);
        if (!busy) {
            resume();
        }
    }

    void redeliver() {
        if (!busy && rollout.hasUnconfirmedOnlineLane()) {
            busy = true;
            rollout.deliverAndPublish(List.of(), this::resume);
        }
    }

    void resume() {
        busy = !waiting.isEmpty();
        if (busy) {
            table.loop().execute(this::runBatch);
        }
    }

    private void runBatch() {
        // Deletions are written from reserved space, which nothing else may use up.
        boolean freesSpace = waiting.element().freesSpace();
        MetadataBatch draft = new MetadataBatch(
                index, rollout.laneChoice(), catalog.access(), version, table.budget(), table.peersAreUpgraded());
        List<MetadataMutation> batch = new ArrayList<>();
        while (!waiting.isEmpty()
                && waiting.element().freesSpace() == freesSpace
                && draft.size() < BATCH_RECORDS
                && (batch.isEmpty()
                        || (batch.get(0).sharesBatch() && waiting.element().sharesBatch()))) {
            MetadataMutation mutation = waiting.remove();
            mutation.plan(draft);
            batch.add(mutation);
        }
        version = draft.version();
        if (draft.size() == 0) {
            finish(batch, MetadataMutation::succeed);
        } else if (freesSpace) {
            table.writeToFreeSpace(draft.changes(), outcome -> onWriteComplete(batch, draft, outcome));
        } else {
            table.write(draft.changes(), outcome -> onWriteComplete(batch, draft, outcome));
        }
    }

    private void onWriteComplete(List<MetadataMutation> batch, MetadataBatch draft, ProposalOutcome outcome) {
        if (outcome == ProposalOutcome.APPLIED) {
            log(draft.records());
            rollout.deliverAndPublish(draft.records(), () -> {
                catalog.publish(draft.access(), draft.version());
                finish(batch, MetadataMutation::succeed);
            });
        } else {
            draft.rollBack();
            finish(batch, mutation -> mutation.fail(MetadataErrors.of(outcome)));
        }
    }

    private static void log(List<TopicRecord> records) {
        for (TopicRecord topic : records.subList(0, Math.min(records.size(), LOGGED_RECORDS))) {
            String change =
                    topic.deleted() ? "is deleted" : "has " + topic.lanes().size() + " partition(s)";
            int moving = topic.deleted() ? 0 : topic.moves().underWay().size();
            LOG.info(
                    "Topic '{}' ({}) {}{}",
                    topic.name(),
                    topic.id(),
                    change,
                    moving == 0 ? "" : ", of which " + moving + " move");
        }
        if (records.size() > LOGGED_RECORDS) {
            LOG.info("{} more topics changed with them", records.size() - LOGGED_RECORDS);
        }
    }

    private void finish(List<MetadataMutation> batch, Consumer<MetadataMutation> reply) {
        resume();
        batch.forEach(reply);
    }
}
