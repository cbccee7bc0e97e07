package dev.weir.pipeline.routing;

import dev.weir.pipeline.flow.AckHandler;
import dev.weir.pipeline.flow.KeyedBatch;
import dev.weir.pipeline.flow.Nack;
import dev.weir.pipeline.flow.Stage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Sends each batch to one of its outputs: the next in turn, or if greedy the one with the fewest unsettled. */
public final class BalancingStage implements Stage {
    private final List<Stage> outputs;
    private final boolean greedy;
    private final int[] unsettled;
    private final boolean keepsKeys;
    private final Map<Object, Pin> pins = new HashMap<>();
    private int turn;

    /** Holds a key to one output while any of its batches is there. */
    private static final class Pin {
        final int output;
        int batches;

        Pin(int output) {
            this.output = output;
        }
    }

    /** {@code keepsKeys} is for outputs that may lead to one destination, where a key must not overtake itself */
    public BalancingStage(List<Stage> outputs, boolean greedy, boolean keepsKeys) {
        this.keepsKeys = keepsKeys;
        this.outputs = outputs;
        this.greedy = greedy;
        this.unsettled = new int[outputs.size()];
    }

    @Override
    public void accept(KeyedBatch keyed) {
        Object key = keepsKeys ? keyed.key() : null;
        Pin pin = key == null ? new Pin(choose()) : pins.computeIfAbsent(key, unused -> new Pin(choose()));
        pin.batches++;
        int chosen = pin.output;
        unsettled[chosen]++;
        outputs.get(chosen).accept(keyed.with(new AckHandler() {
            @Override
            public void settled() {
                unsettled[chosen]--;
                if (--pin.batches == 0 && key != null) {
                    pins.remove(key);
                }
                keyed.acks().settled();
            }

            @Override
            public void refused(Nack nack) {
                keyed.acks().refused(nack);
            }
        }));
    }

    private int choose() {
        int chosen = turn;
        for (int i = 0; greedy && i < unsettled.length; i++) {
            if (unsettled[i] < unsettled[chosen]) {
                chosen = i;
            }
        }
        turn = (turn + 1) % unsettled.length;
        return chosen;
    }
}
