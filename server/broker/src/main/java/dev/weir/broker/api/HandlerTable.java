package dev.weir.broker.api;

import static dev.weir.log.Invariants.invariant;

import dev.weir.broker.catalog.NodeIdentity;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The handlers by API key, with ApiVersions to advertise exactly those. */
public final class HandlerTable {
    private final Map<Short, ApiHandler<?>> byKey = new TreeMap<>();

    public HandlerTable(List<ApiHandler<?>> handlers, NodeIdentity node) {
        List<ApiHandler<?>> all = new ArrayList<>(handlers);
        all.add(new ApiVersionsHandler(byKey.values(), node));
        for (ApiHandler<?> handler : all) {
            invariant(byKey.put(handler.spec().key().id, handler) == null, "two handlers serve one API");
        }
    }

    public @Nullable ApiHandler<?> find(short apiKey) {
        return byKey.get(apiKey);
    }
}
