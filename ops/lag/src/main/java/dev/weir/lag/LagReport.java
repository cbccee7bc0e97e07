package dev.weir.lag;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/**
 * One collection, in the order of group, topic and partition.
 *
 * @param problems why rows may be missing altogether, such as a coordinator that is down
 */
public record LagReport(List<LagRow> rows, List<PartitionProduction> production, List<String> problems) {
    private static final Comparator<LagRow> ROW_ORDER =
            Comparator.comparing(LagRow::group).thenComparing(LagRow::topic).thenComparingInt(LagRow::partition);
    private static final Comparator<PartitionProduction> PRODUCTION_ORDER =
            Comparator.comparing(PartitionProduction::topic).thenComparingInt(PartitionProduction::partition);

    public LagReport {
        rows = rows.stream().sorted(ROW_ORDER).toList();
        production = production.stream().sorted(PRODUCTION_ORDER).toList();
        problems = List.copyOf(problems);
    }

    /** With a group, production is kept only for the topics that it reads. */
    public LagReport only(LagScope scope) {
        if (scope.equals(LagScope.ALL)) {
            return this;
        }
        List<LagRow> kept = rows.stream()
                .filter(row -> scope.hasGroup(row.group()) && scope.hasTopic(row.topic()))
                .toList();
        Set<String> read = kept.stream().map(LagRow::topic).collect(Collectors.toSet());
        Predicate<String> wanted = scope.topic() == null ? read::contains : scope::hasTopic;
        return new LagReport(
                kept,
                production.stream().filter(part -> wanted.test(part.topic())).toList(),
                problems);
    }

    /** Without the groups and topics that a caller may not know of. Totals then count only what is left. */
    public LagReport visibleTo(Predicate<String> seesGroup, Predicate<String> seesTopic) {
        return new LagReport(
                rows.stream()
                        .filter(row -> seesGroup.test(row.group()) && seesTopic.test(row.topic()))
                        .toList(),
                production.stream().filter(part -> seesTopic.test(part.topic())).toList(),
                problems);
    }

    public List<LagTotal> byGroup() {
        return overRuns(rows, (one, next) -> one.group().equals(next.group()), run -> LagTotal.of(null, run));
    }

    public List<LagTotal> byTopic() {
        return overRuns(
                rows,
                (one, next) -> one.group().equals(next.group()) && one.topic().equals(next.topic()),
                run -> LagTotal.of(run.get(0).topic(), run));
    }

    public List<TopicProduction> productionByTopic() {
        return overRuns(production, (one, next) -> one.topic().equals(next.topic()), TopicProduction::of);
    }

    /** The lists are sorted, so what belongs together is adjacent. */
    private static <T, R> List<R> overRuns(List<T> items, BiPredicate<T, T> together, Function<List<T>, R> sum) {
        List<R> sums = new ArrayList<>();
        int from = 0;
        for (int to = 1; to <= items.size(); to++) {
            if (to == items.size() || !together.test(items.get(from), items.get(to))) {
                sums.add(sum.apply(items.subList(from, to)));
                from = to;
            }
        }
        return List.copyOf(sums);
    }
}
