package dev.weir.pipeline.processors;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;

/** Puts a workflow's branches into tiers, each of which needs only those before it. Both methods throw {@link IllegalArgumentException}. */
final class WorkflowTiers {
    private WorkflowTiers() {}

    static void check(List<List<String>> order, Collection<String> branches) {
        Set<String> listed = new HashSet<>();
        for (List<String> tier : order) {
            if (tier.isEmpty()) {
                throw new IllegalArgumentException("order has an empty tier");
            }
            for (String name : tier) {
                if (!listed.add(name)) {
                    throw new IllegalArgumentException("order has the branch '" + name + "' twice");
                }
            }
        }
        List<String> missing =
                branches.stream().filter(name -> !listed.contains(name)).toList();
        if (!missing.isEmpty()) {
            throw new IllegalArgumentException("order lacks the branches " + missing);
        }
    }

    static <T> List<List<String>> resolve(Map<String, T> branches, BiPredicate<T, T> dependsOn) {
        NavigableMap<String, T> left = new TreeMap<>(branches);
        List<List<String>> tiers = new ArrayList<>();
        while (!left.isEmpty()) {
            List<String> tier = left.entrySet().stream()
                    .filter(one -> left.entrySet().stream()
                            .noneMatch(other -> !other.getKey().equals(one.getKey())
                                    && dependsOn.test(one.getValue(), other.getValue())))
                    .map(Map.Entry::getKey)
                    .toList();
            if (tier.isEmpty()) {
                throw new IllegalArgumentException(
                        "the branches " + left.keySet() + " wait for each other's results; give them an order");
            }
            tier.forEach(left::remove);
            tiers.add(tier);
        }
        return tiers;
    }
}
