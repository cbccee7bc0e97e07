package dev.weir.bloblang.builtin;

import dev.weir.bloblang.call.CallArguments;
import dev.weir.bloblang.call.CallSite;
import dev.weir.bloblang.runtime.EvaluationFrame;
import dev.weir.bloblang.runtime.Expr;
import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.Values;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** One call of {@code random_int} in a mapping. */
final class RandomInt implements Expr {
    private final CallSite call;
    private volatile @Nullable SplittableRandom random;

    RandomInt(CallSite call) {
        this.call = call;
    }

    @Override
    public Object eval(EvaluationFrame frame, @Nullable Object self) {
        CallArguments args = call.args(frame, self);
        long min = args.integer(1);
        long max = args.integer(2);
        if (min < 0 || max < min || max == Long.MAX_VALUE) {
            throw new EvaluationFailure(
                    "random_int() needs 0 <= min <= max < " + Long.MAX_VALUE + ", but got " + min + " and " + max);
        }
        // The seed is evaluated outside the lock, since a query may wait for memory that another thread holds.
        long seed = random == null && call.isGiven(0)
                ? Values.integer(Coercions.toNumber(call.argument(0).eval(frame, self)))
                : 0;
        return next(seed, min, max);
    }

    private synchronized long next(long seed, long min, long max) {
        SplittableRandom started = random;
        if (started == null) {
            started = new SplittableRandom(seed);
            random = started;
        }
        return started.nextLong(min, max + 1);
    }
}
