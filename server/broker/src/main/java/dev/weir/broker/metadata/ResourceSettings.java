package dev.weir.broker.metadata;

import dev.weir.log.ProposalOutcome;
import dev.weir.log.table.StateTable;
import dev.weir.log.table.TableChange;
import dev.weir.settings.SettingsException;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;

/** The stored settings of brokers and groups. Any thread may read them and ask for changes. */
final class ResourceSettings {
    private static final int MAX_RESOURCES = 10_000;

    private final StateTable table;
    private final Map<ConfigResource, Map<String, String>> stored;
    private final Consumer<Map<ConfigResource, Map<String, String>>> onNodeSettings;

    /** Each waits for the one before it, whose result it may build on. Bounded by the requests in flight. */
    private final Queue<Runnable> changes = new ArrayDeque<>();

    ResourceSettings(
            StateTable table,
            Map<ConfigResource, Map<String, String>> stored,
            Consumer<Map<ConfigResource, Map<String, String>>> onNodeSettings) {
        this.onNodeSettings = onNodeSettings;
        this.table = table;
        this.stored = new ConcurrentHashMap<>(stored);
    }

    private Map<String, String> of(ConfigResource resource) {
        return stored.getOrDefault(resource, Map.of());
    }

    Map<ConfigResource, Map<String, String>> all() {
        return Collections.unmodifiableMap(stored);
    }

    /** Reports on the controller's loop, once the change is durable and visible. */
    void change(ConfigResource resource, SettingsEdit edit, boolean validateOnly, Consumer<ApiError> done) {
        table.loop().execute(() -> {
            changes.add(() -> applyEdit(resource, edit, validateOnly, error -> {
                done.accept(error);
                table.loop().execute(this::startNext);
            }));
            if (changes.size() == 1) {
                changes.element().run();
            }
        });
    }

    private void startNext() {
        changes.remove();
        if (!changes.isEmpty()) {
            changes.element().run();
        }
    }

    private void applyEdit(ConfigResource resource, SettingsEdit edit, boolean validateOnly, Consumer<ApiError> done) {
        boolean ofNodes = resource.type() == ConfigResource.Type.BROKER;
        Map<String, String> next;
        try {
            next = Map.copyOf(edit.apply(of(resource)));
        } catch (SettingsException e) {
            done.accept(SettingsEdit.refusal(e));
            return;
        }
        ApiError unreadable =
                ofNodes || table.peersAreUpgraded() ? ApiError.NONE : NewerSettings.refuseAdded(of(resource), next);
        if (unreadable.isFailure()) {
            done.accept(unreadable);
        } else if (!ofNodes && !next.isEmpty() && !stored.containsKey(resource) && stored.size() >= MAX_RESOURCES) {
            done.accept(
                    new ApiError(Errors.POLICY_VIOLATION, "At most " + MAX_RESOURCES + " groups may have settings."));
        } else if (validateOnly || next.equals(of(resource))) {
            done.accept(ApiError.NONE);
        } else {
            List<TableChange> write = List.of(MetadataRecords.putSettings(resource, next));
            Consumer<ProposalOutcome> onWritten = outcome -> {
                if (outcome == ProposalOutcome.APPLIED) {
                    stored.compute(resource, (unused, old) -> next.isEmpty() ? null : next);
                    if (ofNodes) {
                        onNodeSettings.accept(all());
                    }
                }
                done.accept(MetadataErrors.of(outcome));
            };
            if (ofNodes) {
                // These are few and small, and one of them may be the very reason why the disk counts as full.
                table.writeToFreeSpace(write, onWritten);
            } else {
                table.write(write, onWritten);
            }
        }
    }
}
