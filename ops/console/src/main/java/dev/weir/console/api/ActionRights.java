package dev.weir.console.api;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Which actions a page may offer, as {@code may}, and why not the others, as {@code why_not}. */
final class ActionRights {
    private final Map<String, Boolean> may = new LinkedHashMap<>();
    private final Map<String, String> whyNot = new LinkedHashMap<>();

    /** The reason is empty if it is allowed. */
    ActionRights with(String action, Optional<String> reason) {
        may.put(action, reason.isEmpty());
        reason.ifPresent(words -> whyNot.put(action, words));
        return this;
    }

    JsonObject addTo(JsonObject answer) {
        return answer.and("may", may).and("why_not", whyNot);
    }
}
