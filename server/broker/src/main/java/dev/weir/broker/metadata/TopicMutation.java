package dev.weir.broker.metadata;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;

/** The changes of one request, which are stored in one write. */
final class TopicMutation implements MetadataMutation {
    private static final int MAX_PARTITIONS_PER_REQUEST = 10_000;

    private final List<? extends TopicChange> changes;
    private final boolean validateOnly;
    private final boolean freesSpace;
    private final Consumer<List<TopicResult>> done;
    private final List<TopicResult> results = new ArrayList<>();
    private boolean sawUnstoredChanges;

    TopicMutation(List<? extends TopicChange> changes, boolean validateOnly, Consumer<List<TopicResult>> done) {
        this.changes = List.copyOf(changes);
        this.validateOnly = validateOnly;
        this.freesSpace = changes.stream().allMatch(DeleteTopic.class::isInstance);
        this.done = done;
    }

    @Override
    public boolean freesSpace() {
        return freesSpace;
    }

    @Override
    public void plan(MetadataBatch draft) {
        sawUnstoredChanges = !draft.records().isEmpty();
        long added = changes.stream()
                .mapToLong(change -> change.addedPartitions(draft.topics()))
                .sum();
        if (added > MAX_PARTITIONS_PER_REQUEST) {
            String message = "One request may add %s partitions, not %s.".formatted(MAX_PARTITIONS_PER_REQUEST, added);
            TopicResult refusal = TopicResult.refused(new ApiError(Errors.POLICY_VIOLATION, message));
            results.addAll(Collections.nCopies(changes.size(), refusal));
            return;
        }
        for (TopicChange change : changes) {
            TopicResult result = change.plan(draft);
            ApiError unreadable = result.topic() == null ? ApiError.NONE : draft.checkReadableByPeers(result.topic());
            if (unreadable.isFailure()) {
                result = TopicResult.refused(unreadable);
            } else if (result.topic() != null && !draft.hasMemoryFor(result.topic())) {
                result = TopicResult.refused(MetadataErrors.MEMORY_FULL);
            }
            results.add(result);
            if (result.topic() != null && !validateOnly) {
                draft.put(result.topic());
            }
        }
    }

    @Override
    public void succeed() {
        done.accept(results);
    }

    /** A refusal such as "already exists" stands only if it cannot stem from the changes that were just lost. */
    @Override
    public void fail(ApiError error) {
        results.replaceAll(result -> sawUnstoredChanges || (result.error().isSuccess() && !validateOnly)
                ? TopicResult.refused(error)
                : result);
        done.accept(results);
    }
}
