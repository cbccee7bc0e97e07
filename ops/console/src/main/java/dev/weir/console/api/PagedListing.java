package dev.weir.console.api;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** Sorts a list as a request asks, and cuts out one page of it, so that no answer grows with the cluster. */
final class PagedListing<T> {
    private static final int DEFAULT_ROWS = 50;
    private static final int MAX_ROWS = 500;

    private final Map<String, Comparator<T>> orders = new LinkedHashMap<>();

    record Slice<T>(List<T> items, int total, int skip, int limit, String sort) {
        JsonObject json(Function<T, JsonObject> row) {
            return JsonObject.of("total", total)
                    .and("skip", skip)
                    .and("limit", limit)
                    .and("sort", sort)
                    .and("rows", items.stream().map(row).toList());
        }
    }

    /** The first order is the default. */
    PagedListing<T> by(String name, Comparator<T> order) {
        orders.put(name, order);
        return this;
    }

    PagedListing<T> byLargest(String name, ToDoubleFunction<T> value) {
        return by(name, Comparator.comparingDouble(value).reversed());
    }

    /** Past the end it gives the last page, since a list may shrink under its reader. */
    Slice<T> slice(List<T> items, RequestParameters arguments) {
        String sort = arguments.choice("sort", List.copyOf(orders.keySet()));
        int limit = arguments.number("limit", 1, MAX_ROWS).orElse(DEFAULT_ROWS);
        int asked = arguments.number("skip", 0, Integer.MAX_VALUE).orElse(0);
        int skip = asked < items.size() ? asked : Math.max(0, items.size() - 1) / limit * limit;
        List<T> page = items.stream()
                .sorted(requireNonNull(orders.get(sort)))
                .skip(skip)
                .limit(limit)
                .toList();
        return new Slice<>(page, items.size(), skip, limit, sort);
    }

    /** Those whose names hold the parameter {@code q}, in any case. */
    static <T> List<T> matching(List<T> items, Function<T, String> name, RequestParameters arguments) {
        String wanted = arguments.optional("q").orElse("").toLowerCase(Locale.ROOT);
        return items.stream()
                .filter(item -> name.apply(item).toLowerCase(Locale.ROOT).contains(wanted))
                .toList();
    }
}
