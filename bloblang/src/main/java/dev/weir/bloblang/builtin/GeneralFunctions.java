package dev.weir.bloblang.builtin;

import dev.weir.bloblang.call.Param;
import dev.weir.bloblang.call.Section;
import dev.weir.bloblang.runtime.Expr;
import dev.weir.bloblang.runtime.Exprs;
import dev.weir.bloblang.runtime.Frame;
import dev.weir.bloblang.time.Timestamps;
import dev.weir.bloblang.value.Failure;
import dev.weir.bloblang.value.Limits;
import dev.weir.bloblang.value.Marker;
import dev.weir.bloblang.value.Values;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;

final class GeneralFunctions {
    /** Benthos shares named counters between all the mappings of a process. */
    private static final Map<String, AtomicLong> COUNTS = new ConcurrentHashMap<>();

    private GeneralFunctions() {}

    static Section section() {
        Section s = new Section("General");
        s.add("deleted", "Removes the field, element or message that it is assigned to.")
                .compiled(call -> new Expr.Constant(Marker.DELETED));
        s.add("nothing", "Skips the assignment.").compiled(call -> Exprs.NOTHING);
        s.add("throw", "Fails with this message.", Param.string("why")).function((frame, args) -> {
            throw Failure.verbatim(args.string(0));
        });
        s.add(
                        "range",
                        "The integers from `start` up to, but without, `stop`.",
                        Param.integer("start"),
                        Param.integer("stop"),
                        Param.integer("step").or(1L))
                .function((frame, args) -> range(frame, args.integer(0), args.integer(1), args.integer(2)));
        s.add("count", "Counts from 1, in a counter that the process shares by name.", Param.string("name"))
                .function((frame, args) -> COUNTS.computeIfAbsent(args.string(0), name -> new AtomicLong())
                        .incrementAndGet());
        s.add(
                        "counter",
                        "Counts from `min` to `max`, and again. `set` may give a new value, null to read only, or `deleted()` to reset.",
                        Param.query("min").or(1L),
                        Param.query("max").or(Long.MAX_VALUE),
                        Param.query("set").optional())
                .compiled(Counter::new);
        s.add(
                        "random_int",
                        "A pseudo-random integer from `min` to `max`. The seed is evaluated once.",
                        Param.query("seed").or(0L),
                        Param.integer("min").or(0L),
                        Param.integer("max").or(Long.MAX_VALUE - 1))
                .compiled(RandomInt::new);
        s.add("uuid_v4", "A random UUID.")
                .function((frame, args) -> UUID.randomUUID().toString());
        s.add(
                        "uuid_v7",
                        "A random UUID that sorts by a time, by default now.",
                        Param.any("time").optional())
                .function((frame, args) -> Identifiers.uuidV7(
                        args.has(0) ? Timestamps.of(args.get(0)).toInstant() : Instant.now()));
        s.add(
                        "nanoid",
                        "Random characters of an alphabet.",
                        Param.integer("length").or(21L),
                        Param.string("alphabet").optional())
                .function((frame, args) ->
                        Identifiers.nanoid(args.integer(0), args.has(1) ? args.string(1) : Identifiers.URL_SAFE));
        s.add("cosine_similarity", "The cosine of the angle between two vectors.", Param.array("a"), Param.array("b"))
                .function((frame, args) -> NumberMethods.cosineSimilarity(args.array(0), args.array(1)));
        s.add("pi", "The ratio of a circle's circumference to its diameter.")
                .compiled(call -> new Expr.Constant(Math.PI));
        s.add(
                        "env",
                        "An environment variable, or null.",
                        Param.string("name"),
                        Param.bool("no_cache").or(false))
                .function((frame, args) -> frame.batch().environmentVariable(args.string(0)));
        s.add("hostname", "The name of this machine.").function((frame, args) -> hostname());
        s.add("now", "The time as an RFC 3339 string.")
                .function((frame, args) -> Values.toText(ZonedDateTime.now(ZoneId.systemDefault())));
        s.add("timestamp_unix", "Seconds since 1970.")
                .function((frame, args) -> Instant.now().getEpochSecond());
        s.add("timestamp_unix_milli", "Milliseconds since 1970.").function((frame, args) -> System.currentTimeMillis());
        s.add("timestamp_unix_micro", "Microseconds since 1970.")
                .function((frame, args) -> Timestamps.unix(Instant.now(), 1_000_000));
        s.add("timestamp_unix_nano", "Nanoseconds since 1970.")
                .function((frame, args) -> Timestamps.unix(Instant.now(), 1_000_000_000));
        return s;
    }

    private static List<Long> range(Frame frame, long start, long stop, long step) {
        if (step == 0 || (step > 0 ? start >= stop : start <= stop)) {
            throw new Failure("a step of " + step + " does not lead from " + start + " to " + stop);
        }
        // Benthos rounds the count down, and so leaves out a last partial step.
        long count = Long.divideUnsigned(step > 0 ? stop - start : start - stop, Math.abs(step));
        if (count < 0 || count > Limits.MAX_RANGE) {
            throw new Failure("the range has more than " + Limits.MAX_RANGE + " elements");
        }
        frame.countRange(count);
        return LongStream.range(0, count).mapToObj(i -> start + i * step).toList();
    }

    private static String hostname() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            throw new Failure("cannot find the host name: " + e.getMessage());
        }
    }
}
