package dev.weir.console.api;

import dev.weir.http.HttpRefusal;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;

/**
 * Destructive changes that have been shown and await a yes. A plan holds the offsets that were shown, never "the end",
 * so it cannot reach records that were written since. Safe to use from any thread.
 */
final class PendingPlans {

    private static final int MAX_PLANS = 32;
    private static final long LIFE_NANOS = TimeUnit.MINUTES.toNanos(10);

    private record Plan(Optional<String> user, long madeAtNanos, Function<ApiCall, JsonObject> change) {}

    /** The oldest is first. */
    private final Map<String, Plan> plans = new LinkedHashMap<>();

    /** The change must check that the plan still holds. */
    String add(ApiCall call, Function<ApiCall, JsonObject> change) {
        String id = UUID.randomUUID().toString();
        keep(id, new Plan(call.caller.user(), System.nanoTime(), change));
        return id;
    }

    /** A plan is used up only by success, so one that was refused can be tried again. */
    JsonObject confirm(ApiCall call) {
        String id = call.arguments.text("plan");
        Plan plan = take(id, call.caller.user());
        try {
            return plan.change().apply(call);
        } catch (RuntimeException refused) {
            keep(id, plan);
            throw refused;
        }
    }

    private synchronized void keep(String id, Plan plan) {
        plans.put(id, plan);
        if (plans.size() > MAX_PLANS) {
            plans.remove(plans.keySet().iterator().next());
        }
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
}
