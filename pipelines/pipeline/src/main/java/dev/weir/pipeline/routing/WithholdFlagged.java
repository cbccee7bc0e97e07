package dev.weir.pipeline.routing;

import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.flow.FailedMessageException;
import dev.weir.pipeline.flow.KeyedBatch;
import dev.weir.pipeline.flow.Stage;
import java.util.BitSet;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** Keeps from an output the messages whose error nothing in the config has dealt with. */
public final class WithholdFlagged implements Stage {
    private final HeldKeys heldKeys;
    private final Stage next;

    public WithholdFlagged(boolean failuresAreHandled, Stage next) {
        this.heldKeys = new HeldKeys(failuresAreHandled, this::passOrWithhold);
        this.next = next;
    }

    @Override
    public void accept(KeyedBatch keyed) {
        heldKeys.admit(keyed);
    }

    private void passOrWithhold(KeyedBatch keyed) {
        List<Message> messages = keyed.messages();
        int first = 0;
        while (first < messages.size() && !messages.get(first).hasUncheckedError()) {
            first++;
        }
        if (first == messages.size()) {
            next.accept(keyed);
            return;
        }
        SortedMap<Integer, Exception> failures = new TreeMap<>();
        BitSet clean = keyed.allIndices();
        for (int i = first; i < messages.size(); i++) {
            if (messages.get(i).hasUncheckedError()) {
                failures.put(i, FailedMessageException.of(messages.get(i)));
                clean.clear(i);
            }
        }
        heldKeys.refuse(keyed, failures, join -> {
            if (!clean.isEmpty()) {
                next.accept(join.part(clean));
            }
        });
    }
}
