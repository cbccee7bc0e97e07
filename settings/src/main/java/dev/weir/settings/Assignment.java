package dev.weir.settings;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A key and its value as a user wrote them, not yet checked. */
public record Assignment(String key, String text, Source source) {
    /** The map's entries, in its own order. */
    public static List<Assignment> all(Map<String, String> entries, Source source) {
        List<Assignment> assignments = new ArrayList<>();
        for (Map.Entry<String, String> entry : entries.entrySet()) {
            assignments.add(new Assignment(entry.getKey(), entry.getValue(), source));
        }
        return List.copyOf(assignments);
    }
}
