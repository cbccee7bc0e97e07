package dev.weir.pipeline.routing;

import dev.weir.pipeline.flow.Parcel;
import dev.weir.pipeline.flow.Receipt;
import dev.weir.pipeline.flow.Refusal;
import dev.weir.pipeline.flow.Stage;
import java.util.List;

/** Sends each parcel to one of its outputs: the next in turn, or if greedy the one with the fewest unsettled. */
public final class Balancer implements Stage {
    private final List<Stage> outputs;
    private final boolean greedy;
    private final int[] unsettled;
    private int turn;

    public Balancer(List<Stage> outputs, boolean greedy) {
        this.outputs = outputs;
        this.greedy = greedy;
        this.unsettled = new int[outputs.size()];
    }

    @Override
    public void accept(Parcel parcel) {
        int chosen = choose();
        unsettled[chosen]++;
        outputs.get(chosen).accept(parcel.with(new Receipt() {
            @Override
            public void settled() {
                unsettled[chosen]--;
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
