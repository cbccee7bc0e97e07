package dev.weir.console.api;

import dev.weir.http.HttpRefusal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.kafka.common.Uuid;

/**
 * Destructive changes that have been shown and await a yes. A plan holds the offsets that were shown, never "the end",
 * so it cannot reach records that were written since. Safe to use from any thread.
 */
final class PendingPlans {
    /** How many of a plan's partitions an answer lists. Its totals count all. */
    static final int ROWS_SHOWN = 200;

    private static final int MAX_PLANS = 32;
    private static final long LIFE_NANOS = TimeUnit.MINUTES.toNanos(10);

    private record Plan(Optional<String> user, long madeAtNanos, Function<ApiCall, JsonObject> change) {}

    /** The oldest is first. */
    private final Map<String, Plan> plans = new LinkedHashMap<>();

    /** The change must check the caller's rights again, and that its topics are still the same. */
    synchronized String add(ApiCall call, Function<ApiCall, JsonObject> change) {
        String id = UUID.randomUUID().toString();
        plans.put(id, new Plan(call.caller.user(), System.nanoTime(), change));
        if (plans.size() > MAX_PLANS) {
            plans.remove(plans.keySet().iterator().next());
        }
        return id;
    }

    JsonObject confirm(ApiCall call) {
        return take(call.arguments.text("plan"), call.caller.user()).change().apply(call);
    }

    private synchronized Plan take(String id, Optional<String> user) {
        dropExpired();
        Plan plan = plans.get(id);
        if (plan == null || !plan.user().equals(user)) {
            throw new HttpRefusal(410, "That plan has expired or has been used. Make it again");
        }
        plans.remove(id);
        return plan;
    }

    synchronized void dropExpired() {
        plans.values().removeIf(plan -> System.nanoTime() - plan.madeAtNanos() > LIFE_NANOS);
    }

    static void requireSameTopic(ApiCall call, String topic, Uuid id) {
        if (!call.cluster().describe(topic).topicId().equals(id)) {
            throw new HttpRefusal(
                    409, "Topic '" + topic + "' has been deleted and created again since the plan was made");
        }
    }
}
