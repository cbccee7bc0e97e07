package dev.weir.broker.metadata;

import dev.weir.broker.access.store.AccessEdit;
import dev.weir.log.table.TableChange;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;

/** One request's changes to ACLs, users or quotas. */
final class AccessMutation implements MetadataMutation {
    private static final int MAX_MIB = 4;

    private final AccessEdit edit;
    private final Consumer<ApiError> done;
    private ApiError refusal = ApiError.NONE;

    AccessMutation(AccessEdit edit, Consumer<ApiError> done) {
        this.edit = edit;
        this.done = done;
    }

    @Override
    public boolean freesSpace() {
        return false;
    }

    @Override
    public boolean sharesBatch() {
        return false;
    }

    @Override
    public void plan(MetadataBatch draft) {
        List<TableChange> changes = edit.plan(draft.access());
        long bytes = changes.stream()
                .mapToLong(change -> (long) change.key().length + (change.value() == null ? 0 : change.value().length))
                .sum();
        if (bytes > MAX_MIB * 1024L * 1024) {
            refusal = new ApiError(
                    Errors.POLICY_VIOLATION, "One request may change " + MAX_MIB + " MiB of ACLs, users or quotas.");
        } else if (!changes.isEmpty()) {
            draft.changeAccess(changes);
        }
    }

    @Override
    public void succeed() {
        done.accept(refusal);
    }

    @Override
    public void fail(ApiError error) {
        done.accept(error);
    }
}
