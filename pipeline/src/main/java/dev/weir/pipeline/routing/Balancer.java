package dev.weir.pipeline.routing;

import dev.weir.pipeline.flow.Parcel;
import dev.weir.pipeline.flow.Receipt;
import dev.weir.pipeline.flow.Refusal;
import dev.weir.pipeline.flow.Stage;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Sends each parcel to one of its outputs: the next in turn, or if greedy the one with the fewest unsettled. */
public final class Balancer implements Stage {
    private final List<Stage> outputs;
    private final boolean greedy;
    private final int[] unsettled;
    private final boolean keepsKeys;
    private final Map<Object, Pin> pins = new HashMap<>();
    private int turn;

    /** Holds a key to one output while any of its parcels is there. */
    private static final class Pin {
        final int output;
        int parcels;

        Pin(int output) {
            this.output = output;
        }
    }

    /** {@code keepsKeys} is for outputs that may lead to one destination, where a key must not overtake itself */
    public Balancer(List<Stage> outputs, boolean greedy, boolean keepsKeys) {
        this.keepsKeys = keepsKeys;
        this.outputs = outputs;
        this.greedy = greedy;
        this.unsettled = new int[outputs.size()];
    }

    @Override
    public void accept(Parcel parcel) {
        Object key = keepsKeys ? parcel.key() : null;
        Pin pin = key == null ? new Pin(choose()) : pins.computeIfAbsent(key, unused -> new Pin(choose()));
        pin.parcels++;
        int chosen = pin.output;
        unsettled[chosen]++;
        outputs.get(chosen).accept(parcel.with(new Receipt() {
            @Override
            public void settled() {
                unsettled[chosen]--;
                if (--pin.parcels == 0 && key != null) {
                    pins.remove(key);
                }
                parcel.receipt().settled();
            }

            @Override
            public void refused(Refusal refusal) {
                parcel.receipt().refused(refusal);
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
