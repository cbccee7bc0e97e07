package dev.weir.settings;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A key and its value as a user wrote them, not yet checked. */
public record SettingAssignment(String key, String text, SettingSource source) {
    /** The map's entries, in its own order. */
    public static List<SettingAssignment> all(Map<String, String> entries, SettingSource source) {
        List<SettingAssignment> assignments = new ArrayList<>();
        for (Map.Entry<String, String> entry : entries.entrySet()) {
            assignments.add(new SettingAssignment(entry.getKey(), entry.getValue(), source));
        }
        return List.copyOf(assignments);
    }
}
