package dev.weir.bloblang.builtin;

import dev.weir.bloblang.call.BuiltinSection;
import dev.weir.bloblang.call.Param;
import dev.weir.bloblang.runtime.EvaluationFrame;
import dev.weir.bloblang.runtime.Expr;
import dev.weir.bloblang.time.Timestamps;
import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.MappingLimits;
import dev.weir.bloblang.value.SpecialValue;
import dev.weir.bloblang.value.Values;
import dev.weir.bloblang.value.Weights;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.ByteBuffer;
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

    static BuiltinSection section() {
        BuiltinSection s = new BuiltinSection("General");
        s.add("deleted", "Removes the field, element or message that it is assigned to.")
                .example("{'id': this.id, 'mag': deleted()}", "{'id':'ak1'}")
                .compiled(call -> new Expr.Constant(SpecialValue.DELETED));
        s.add("nothing", "Skips the assignment.")
                .example(
                        "[1, 2].map_each(n -> if n > 1 { 0 } else { nothing() })",
                        "[1,0]") // Not the constant, which stands for an argument that was left out.
                .compiled(call -> (frame, self) -> SpecialValue.NOTHING);
        s.add("throw", "Fails with this message.", Param.string("why"))
                .example("throw('too deep')", "!too deep")
                .function((frame, args) -> {
                    throw EvaluationFailure.verbatim(args.string(0));
                });
        s.add(
                        "range",
                        "The integers from `start` up to, but without, `stop`.",
                        Param.integer("start"),
                        Param.integer("stop"),
                        Param.integer("step").or(1L))
                .example("range(0, 6, 2)", "[0,2,4]")
                .function((frame, args) -> range(frame, args.integer(0), args.integer(1), args.integer(2)));
        s.add("bytes", "This many zero bytes.", Param.integer("length"))
                .example("bytes(2).encode('hex')", "'0000'")
                .function((frame, args) -> {
                    if (args.integer(0) < 0) {
                        throw new EvaluationFailure("the length is negative");
                    }
                    MappingLimits.checkTextLength((double) args.integer(0));
                    return frame.budget().charged(new byte[(int) args.integer(0)]);
                });
        s.add(
                        "with_schema_registry_header",
                        "The bytes, after the five with which a record names its schema.",
                        Param.integer("schema_id"),
                        Param.any("message"))
                .example("with_schema_registry_header(7, 'a').encode('hex')", "'000000000761'")
                .function((frame, args) -> {
                    if (args.integer(0) >>> Integer.SIZE != 0) {
                        throw new EvaluationFailure("the schema id must fit in 32 bits");
                    }
                    byte[] record = Values.bytes(args.get(1));
                    return frame.budget()
                            .charged(ByteBuffer.allocate(1 + Integer.BYTES + record.length)
                                    .put((byte) 0)
                                    .putInt((int) args.integer(0))
                                    .put(record)
                                    .array());
                });
        s.add("count", "Counts from 1, in a counter that the process shares by name.", Param.string("name"))
                .example("count('example') - count('example')", "-1")
                .function((frame, args) -> COUNTS.computeIfAbsent(args.string(0), name -> new AtomicLong())
                        .incrementAndGet());
        s.add(
                        "counter",
                        "Counts from `min` to `max`, and again. `set` may give a new value, null to read only, or `deleted()` to reset.",
                        Param.query("min").or(1L),
                        Param.query("max").or(Long.MAX_VALUE),
                        Param.query("set").optional())
                .example("range(0, 4).map_each(counter(max: 3))", "[1,2,3,1]")
                .compiled(CounterFunction::new);
        s.add(
                        "random_int",
                        "A pseudo-random integer from `min` to `max`. The seed is evaluated once.",
                        Param.query("seed").or(0L),
                        Param.integer("min").or(0L),
                        Param.integer("max").or(Long.MAX_VALUE - 1))
                .example("range(0, 99).map_each(random_int(min: 1, max: 3)).unique().sort()", "[1,2,3]")
                .compiled(RandomInt::new);
        s.add("uuid_v4", "A random UUID.")
                .example("uuid_v4().(id -> [id.length(), id[14], id == uuid_v4()])", "[36,'4',false]")
                .function((frame, args) -> UUID.randomUUID().toString());
        s.add(
                        "uuid_v7",
                        "A random UUID that sorts by a time, by default now.",
                        Param.any("time").optional())
                .example("uuid_v7(1).slice(0, 15)", "'00000000-03e8-7'")
                .function((frame, args) -> RandomIds.uuidV7(
                        args.has(0) ? Timestamps.of(args.get(0)).toInstant() : Instant.now()));
        s.add(
                        "nanoid",
                        "Random characters of an alphabet.",
                        Param.integer("length").or(21L),
                        Param.string("alphabet").optional())
                .example("nanoid(8, 'ab').re_match('^[ab]{8}$')", "true")
                .function((frame, args) ->
                        RandomIds.nanoid(args.integer(0), args.has(1) ? args.string(1) : RandomIds.URL_SAFE));
        s.add("ksuid", "27 characters that sort by the second in which they were made.")
                .example("ksuid().re_match('^[0-9A-Za-z]{27}$')", "true")
                .function((frame, args) -> RandomIds.ksuid(Instant.now()));
        s.add(
                        "ulid",
                        "A ULID, in `crockford` or `hex`. Either `random_source` is secure.",
                        Param.string("encoding").or("crockford"),
                        Param.string("random_source").or("secure_random"))
                .example("[ulid().length(), ulid('hex').length()]", "[26,32]")
                .function((frame, args) -> RandomIds.ulid(Instant.now(), args.string(0)));
        s.add(
                        "snowflake_id",
                        "A number, as a string, that rises with each call. Give each process its own `node_id`, from 0 to 1023.",
                        Param.integer("node_id").or(1L))
                .example("snowflake_id(7).number().bitwise_and(4190208) / 4096", "7")
                .function((frame, args) -> SnowflakeIds.next(args.integer(0)));
        s.add("cosine_similarity", "The cosine of the angle between two vectors.", Param.array("a"), Param.array("b"))
                .example("cosine_similarity([3, 4], [4, 3])", "0.96")
                .function((frame, args) -> NumberMethods.cosineSimilarity(args.array(0), args.array(1)));
        s.add("pi", "The ratio of a circle's circumference to its diameter.")
                .example("pi()", "3.141592653589793")
                .compiled(call -> new Expr.Constant(Math.PI));
        s.add(
                        "env",
                        "An environment variable, or null.",
                        Param.string("name"),
                        Param.bool("no_cache").or(false))
                .example("[env('STAGE'), env('UNSET')]", "['prod',null]")
                .function((frame, args) -> frame.batch().environmentVariable(args.string(0)));
        s.add("hostname", "The name of this machine.")
                .example("hostname().re_match('^[[:alnum:]]')", "true")
                .function((frame, args) -> hostname());
        s.add("now", "The time as an RFC 3339 string.")
                .example("(now().ts_unix() - timestamp_unix()).abs() < 60", "true")
                .function((frame, args) -> Values.toText(ZonedDateTime.now(ZoneId.systemDefault())));
        s.add("timestamp_unix", "Seconds since 1970.")
                .example("timestamp_unix().string().length()", "10")
                .function((frame, args) -> Instant.now().getEpochSecond());
        s.add("timestamp_unix_milli", "Milliseconds since 1970.")
                .example("timestamp_unix_milli().string().length()", "13")
                .function((frame, args) -> System.currentTimeMillis());
        s.add("timestamp_unix_micro", "Microseconds since 1970.")
                .example("timestamp_unix_micro().string().length()", "16")
                .function((frame, args) -> Timestamps.unix(Instant.now(), 1_000_000));
        s.add("timestamp_unix_nano", "Nanoseconds since 1970.")
                .example("timestamp_unix_nano().string().length()", "19")
                .function((frame, args) -> Timestamps.unix(Instant.now(), 1_000_000_000));
        return s;
    }

    private static List<Long> range(EvaluationFrame frame, long start, long stop, long step) {
        if (step == 0 || (step > 0 ? start >= stop : start < stop)) {
            throw new EvaluationFailure("a step of " + step + " does not lead from " + start + " to " + stop);
        }
        // Benthos rounds the count down, and so leaves out a last partial step.
        long count = Long.divideUnsigned(step > 0 ? stop - start : start - stop, Math.abs(step));
        if (count < 0 || count > MappingLimits.MAX_RANGE) {
            throw new EvaluationFailure("the range has more than " + MappingLimits.MAX_RANGE + " elements");
        }
        frame.countRange(count);
        frame.budget().charge(count * (Weights.ELEMENT + Weights.shallow(Long.MAX_VALUE)));
        return LongStream.range(0, count).mapToObj(i -> start + i * step).toList();
    }

    private static String hostname() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            throw new EvaluationFailure("cannot find the host name: " + e.getMessage());
        }
    }
}
