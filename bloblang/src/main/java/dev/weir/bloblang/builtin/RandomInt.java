package dev.weir.bloblang.builtin;

import dev.weir.bloblang.call.Args;
import dev.weir.bloblang.call.Call;
import dev.weir.bloblang.runtime.Expr;
import dev.weir.bloblang.runtime.Frame;
import dev.weir.bloblang.value.Failure;
import dev.weir.bloblang.value.Values;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** One call of {@code random_int} in a mapping. */
final class RandomInt implements Expr {
    private final Call call;
    private volatile @Nullable SplittableRandom random;

    RandomInt(Call call) {
        this.call = call;
    }

    @Override
    public Object eval(Frame frame, @Nullable Object self) {
        Args args = call.args(frame, self);
        long min = args.integer(1);
        long max = args.integer(2);
        if (min < 0 || max < min || max == Long.MAX_VALUE) {
            throw new Failure(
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
