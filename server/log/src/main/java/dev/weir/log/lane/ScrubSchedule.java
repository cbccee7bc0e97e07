package dev.weir.log.lane;

import dev.weir.log.loop.ByteRateLimiter;
import java.util.function.LongSupplier;

/**
 * How a node's lanes read their files back to find damage.
 *
 * @param throttle shared by all lanes
 * @param intervalMillis the least time from the start of one pass over a lane to that of the next
 */
public record ScrubSchedule(ByteRateLimiter throttle, LongSupplier intervalMillis) {
    public static ScrubSchedule of(long bytesPerSecond, long intervalMillis) {
        return new ScrubSchedule(new ByteRateLimiter(bytesPerSecond), () -> intervalMillis);
    }
}
