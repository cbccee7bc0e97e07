package dev.weir.bloblang.builtin;

import dev.weir.bloblang.call.CallSite;
import dev.weir.bloblang.runtime.EvaluationFrame;
import dev.weir.bloblang.runtime.Expr;
import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.SpecialValue;
import dev.weir.bloblang.value.Values;
import org.jspecify.annotations.Nullable;

/** One call of {@code counter} in a mapping. */
final class CounterFunction implements Expr {
    private final CallSite call;
    private volatile boolean started;
    private long min;
    private long max;
    private long current;

    CounterFunction(CallSite call) {
        this.call = call;
    }

    @Override
    public Object eval(EvaluationFrame frame, @Nullable Object self) {
        // Queries run outside the lock, since they may wait for memory that another thread holds.
        if (!started) {
            start(
                    call.isGiven(0) ? Values.integer(call.argument(0).eval(frame, self)) : 1,
                    call.isGiven(1) ? Values.integer(call.argument(1).eval(frame, self)) : Long.MAX_VALUE);
        }
        return advance(call.argument(2).eval(frame, self));
    }

    private synchronized void start(long lowest, long highest) {
        if (lowest < 0 || highest <= lowest) {
            throw new EvaluationFailure("counter() needs 0 <= min < max, but got " + lowest + " and " + highest);
        } else if (!started) {
            min = lowest;
            max = highest;
            current = min - 1;
            started = true;
        }
    }

    private synchronized long advance(@Nullable Object set) {
        if (set == SpecialValue.DELETED) {
            current = min;
        } else if (set == SpecialValue.NOTHING) {
            current = current >= max ? min : current + 1;
        } else if (set != null) {
            current = Values.integer(set);
        }
        return current;
    }
}
