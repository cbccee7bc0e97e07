package dev.weir.pipeline.processors;

import dev.weir.bloblang.BloblangException;
import dev.weir.bloblang.Json;
import dev.weir.pipeline.api.Message;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What became of each branch of a workflow for one message. */
final class WorkflowRecord {
    private final SortedSet<String> succeeded = new TreeSet<>();
    private final SortedSet<String> skipped = new TreeSet<>();
    private final SortedMap<String, String> failed = new TreeMap<>();
    private final String path;
    private final @Nullable Object earlier;

    /** With an empty path, nothing is read from the message or written to it. */
    WorkflowRecord(Message message, String path) {
        this.path = path;
        this.earlier = path.isEmpty() ? null : Json.get(documentOf(message), path);
    }

    /** Content that is no JSON may yet become so through a branch. */
    private static @Nullable Object documentOf(Message message) {
        try {
            return message.structured();
        } catch (BloblangException notJson) {
            return null;
        }
    }

    /** A message that has been through the workflow before repeats only what failed, or what it lists under {@code apply}. */
    boolean wants(String branch) {
        List<?> applied = listed("apply");
        return !listed("succeeded").contains(branch)
                && (applied.isEmpty() ? !listed("skipped").contains(branch) : applied.contains(branch));
    }

    private List<?> listed(String field) {
        return earlier instanceof Map<?, ?> fields && fields.get(field) instanceof List<?> names ? names : List.of();
    }

    void note(String branch, boolean wasAnswered, @Nullable String failure) {
        if (failure != null) {
            failed.put(branch, failure);
        } else {
            (wasAnswered ? succeeded : skipped).add(branch);
        }
    }

    Message addTo(Message message) {
        if (path.isEmpty()) {
            return failed.isEmpty()
                    ? message
                    : message.withError("workflow branches failed: [" + String.join(" ", failed.keySet()) + "]");
        }
        Map<String, Object> fields = new HashMap<>(
                Map.of("succeeded", List.copyOf(succeeded), "skipped", List.copyOf(skipped), "failed", failed));
        fields.values().removeIf(value -> value.equals(List.of()) || value.equals(Map.of()));
        try {
            Object previous = Json.get(message.structured(), path);
            if (previous != null) {
                fields.put("previous", previous);
            }
            return message.withStructured(Json.with(message.structured(), path, fields));
        } catch (BloblangException failure) {
            return message.withError("the workflow's results have no place in the message: " + failure.getMessage());
        }
    }
}
