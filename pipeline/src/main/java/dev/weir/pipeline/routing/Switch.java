package dev.weir.pipeline.routing;

import dev.weir.pipeline.flow.Join;
import dev.weir.pipeline.flow.Parcel;
import dev.weir.pipeline.flow.Stage;
import dev.weir.pipeline.stages.Check;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Sends each message to the first case whose check passes, and to later ones while cases say to continue. */
public record Switch(List<Case> cases, boolean strict) implements Stage {
    /** A case without a check takes every message. */
    public record Case(@Nullable Check check, Stage output, boolean continues) {}

    @Override
    public void accept(Parcel parcel) {
        Join join = new Join(parcel);
        BitSet undecided = parcel.allIndices();
        BitSet unmatched = parcel.allIndices();
        for (Case next : cases) {
            Check check = next.check();
            BitSet matched = new BitSet();
            for (int i = undecided.nextSetBit(0); i >= 0; i = undecided.nextSetBit(i + 1)) {
                matched.set(i, check == null || check.passes(parcel.messages(), i));
            }
            if (!matched.isEmpty()) {
                next.output().accept(join.part(matched));
                unmatched.andNot(matched);
                if (!next.continues()) {
                    undecided.andNot(matched);
                }
            }
        }
        if (strict) {
            unmatched.stream().forEach(i -> StandingRefusal.refuse(join, i, "no case of the switch matched"));
        }
        join.release();
    }
}
