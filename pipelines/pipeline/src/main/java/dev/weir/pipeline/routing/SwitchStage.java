package dev.weir.pipeline.routing;

import dev.weir.bloblang.BloblangException;
import dev.weir.bloblang.Mapping;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.flow.ComponentScope;
import dev.weir.pipeline.flow.FailedMessageException;
import dev.weir.pipeline.flow.KeyedBatch;
import dev.weir.pipeline.flow.SplitBatch;
import dev.weir.pipeline.flow.Stage;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sends each message to the first case whose check passes, and to later ones while cases say to continue. */
public final class SwitchStage implements Stage {
    /** A case without a check takes every message. */
    public record Case(@Nullable Mapping check, Stage output, boolean continues) {
        boolean checksErrors() {
            return check != null && check.readsErrors();
        }
    }

    /**
     * What becomes of a message that is not simply taken.
     *
     * @param strictMode whether a message that no case takes is refused
     * @param failureCountsAsFalse whether later cases may take a message for which a check has failed, as in Benthos
     * @param casesMeet whether two cases lead to the same output resource
     */
    public record Options(
            boolean strictMode, boolean failureCountsAsFalse, boolean failuresAreHandled, boolean casesMeet) {}

    private final List<Case> cases;
    private final Options options;
    private final ComponentScope scope;
    private final HeldKeys heldKeys;
    private final RouteGate gate = new RouteGate();
    private final LongAdder unmatchedCount;

    public SwitchStage(List<Case> cases, Options options, ComponentScope scope) {
        this.cases = cases;
        this.options = options;
        this.scope = scope;
        this.heldKeys = new HeldKeys(options.failuresAreHandled(), this::route);
        this.unmatchedCount = scope.meters().counter("output_unmatched");
    }

    @Override
    public void accept(KeyedBatch keyed) {
        heldKeys.admit(keyed);
    }

    private void route(KeyedBatch keyed) {
        List<BitSet> taken = new ArrayList<>(cases.size());
        cases.forEach(unused -> taken.add(new BitSet()));
        SortedMap<Integer, Exception> failures = new TreeMap<>();
        for (int index = 0; index < keyed.messages().size(); index++) {
            String refusal = choose(keyed.messages(), index, taken);
            if (refusal != null) {
                failures.put(index, new FailedMessageException(refusal));
                for (BitSet indices : taken) {
                    indices.clear(index);
                }
            }
        }
        Consumer<SplitBatch> passOn = join -> {
            if (options.casesMeet() && keyed.key() != null) {
                passOnInRuns(keyed.key(), keyed.messages().size(), taken, join);
                return;
            }
            for (int i = 0; i < cases.size(); i++) {
                if (!taken.get(i).isEmpty()) {
                    cases.get(i).output().accept(join.part(taken.get(i)));
                }
            }
        };
        if (failures.isEmpty()) {
            SplitBatch join = new SplitBatch(keyed);
            passOn.accept(join);
            join.release();
        } else {
            heldKeys.refuse(keyed, failures, passOn);
        }
    }

    /** Neighbours that take the same route stay together. */
    private void passOnInRuns(Object key, int messages, List<BitSet> taken, SplitBatch join) {
        List<Stage> routes = new ArrayList<>();
        List<BitSet> runs = new ArrayList<>();
        for (int index = 0; index < messages; index++) {
            for (int i = 0; i < cases.size(); i++) {
                if (taken.get(i).get(index)) {
                    int last = runs.size() - 1;
                    if (last < 0
                            || !routes.get(last).equals(cases.get(i).output())
                            || runs.get(last).get(index)) {
                        routes.add(cases.get(i).output());
                        runs.add(new BitSet());
                    }
                    runs.get(runs.size() - 1).set(index);
                }
            }
        }
        gate.send(key, routes, runs.stream().map(join::part).toList());
    }

    /** Adds the message to the cases that take it. Returns why it is refused, if it is. */
    private @Nullable String choose(List<Message> batch, int index, List<BitSet> taken) {
        String failure = null;
        boolean matched = false;
        for (int i = 0; i < cases.size(); i++) {
            Case next = cases.get(i);
            // Checks often fail on a message that is flagged, and a case for those may follow.
            if (failure != null
                    && !options.failureCountsAsFalse()
                    && !(next.checksErrors() && batch.get(index).error() != null)) {
                continue;
            }
            try {
                if (next.check() == null || next.check().check(batch, index)) {
                    taken.get(i).set(index);
                    matched = true;
                    failure = null;
                    if (!next.continues()) {
                        break;
                    }
                }
            } catch (BloblangException e) {
                failure = failure != null
                        ? failure
                        : "the check of %s.switch.cases.%d failed: %s".formatted(scope.path(), i, scope.describe(e));
            }
        }
        if (failure != null) {
            return matched && options.failureCountsAsFalse() ? null : failure;
        }
        return matched ? null : unmatched(batch.get(index));
    }

    private @Nullable String unmatched(Message message) {
        if (options.strictMode()) {
            return "no case of the switch matched";
        }
        if (message.hasUncheckedError()
                && !options.failureCountsAsFalse()
                && cases.stream().noneMatch(Case::checksErrors)) {
            return FailedMessageException.of(message).getMessage();
        }
        if (unmatchedCount.sum() == 0) {
            scope.log()
                    .warn(
                            "No case of the switch takes a message, so it is dropped. Later ones are only counted, in output_unmatched. To refuse them, set strict_mode.");
        }
        unmatchedCount.increment();
        return null;
    }
}
