package dev.weir.bloblang.builtin;

import dev.weir.bloblang.call.BuiltinSection;
import dev.weir.bloblang.call.CallArguments;
import dev.weir.bloblang.call.Param;
import dev.weir.bloblang.call.Transform;
import dev.weir.bloblang.time.DurationSyntax;
import dev.weir.bloblang.time.TimeLayout;
import dev.weir.bloblang.time.Timestamps;
import dev.weir.bloblang.time.Zones;
import dev.weir.bloblang.value.Values;
import java.time.ZoneId;
import java.time.ZonedDateTime;

final class TimeMethods {
    private TimeMethods() {}

    static BuiltinSection section() {
        BuiltinSection s = new BuiltinSection("Timestamps");
        Param zone = Param.string("tz").optional();
        s.add(
                        "ts_format",
                        "As text, in a Go layout.",
                        Param.string("format").or("2006-01-02T15:04:05.999999999Z07:00"),
                        zone)
                .example("1720593005.ts_format('Jan 2 15:04 MST', 'Europe/Oslo')", "'Jul 10 08:30 CEST'")
                .prepared(args -> formatter(TimeLayout.go(args.string(0)), args));
        Param format = Param.string("format");
        Param duration = Param.string("duration");
        s.add("ts_strftime", "As text, with `%Y`, `%m` and the like.", format, zone)
                .example("1720593005.ts_strftime('%F, week %V', 'UTC')", "'2024-07-10, week 28'")
                .prepared(args -> formatter(TimeLayout.strftime(args.string(0)), args));
        s.add(
                        "ts_parse",
                        "Text in a Go layout, as a timestamp. `tz` is the zone of text that has none, or has one of its abbreviations.",
                        format,
                        zone)
                .example(
                        "'10/7/24 6:30 BST'.ts_parse('2/1/06 15:04 MST', 'Europe/London')",
                        "'2024-07-10T06:30:00+01:00'")
                .prepared(args -> parser(TimeLayout.go(args.string(0)), args));
        s.add("ts_strptime", "Text in a layout with `%Y`, as a timestamp.", format, zone)
                .example("'7/4/2024'.ts_strptime('%m/%d/%Y')", "'2024-07-04T00:00:00Z'")
                .prepared(args -> parser(TimeLayout.strftime(args.string(0)), args));
        s.add("ts_tz", "The same moment in another time zone.", Param.string("tz"))
                .example("'2024-07-10T06:30:00Z'.ts_tz('Asia/Tokyo')", "'2024-07-10T15:30:00+09:00'")
                .prepared(args -> {
                    ZoneId target = Zones.named(args.string(0));
                    return value -> Timestamps.of(value).withZoneSameInstant(target);
                });
        s.add("ts_round", "Rounded to a multiple of so many nanoseconds.", Param.integer("duration"))
                .example("'2024-07-10T06:30:00Z'.ts_round('1h'.parse_duration())", "'2024-07-10T07:00:00Z'")
                .method((value, args) -> Timestamps.round(Timestamps.of(value), args.integer(0)));
        s.add("ts_sub", "The nanoseconds since another timestamp.", Param.any("t2"))
                .example("'1970-01-01T00:00:03Z'.ts_sub(1)", "2000000000")
                .method((value, args) -> Timestamps.nanosSince(Timestamps.of(value), Timestamps.of(args.get(0))));
        s.add("ts_add_iso8601", "Later by a duration such as `P1M2D`.", duration)
                .example("'2024-07-10T00:00:00Z'.ts_add_iso8601('P1MT2H')", "'2024-08-10T02:00:00Z'")
                .method((value, args) -> DurationSyntax.shift(Timestamps.of(value), args.string(0), 1));
        s.add("ts_sub_iso8601", "Earlier by one.", duration)
                .example("'2024-07-10T00:00:00Z'.ts_sub_iso8601('P2W')", "'2024-06-26T00:00:00Z'")
                .method((value, args) -> DurationSyntax.shift(Timestamps.of(value), args.string(0), -1));
        s.add("ts_unix", "Seconds since 1970.")
                .example("'1970-01-01T00:01:00.5Z'.ts_unix()", "60")
                .method(unix(1));
        s.add("ts_unix_milli", "Milliseconds since 1970.")
                .example("'1970-01-01T00:01:00.5Z'.ts_unix_milli()", "60500")
                .method(unix(1_000));
        s.add("ts_unix_micro", "Microseconds since 1970.")
                .example("'1970-01-01T00:01:00.5Z'.ts_unix_micro()", "60500000")
                .method(unix(1_000_000));
        s.add("ts_unix_nano", "Nanoseconds since 1970.")
                .example("'1970-01-01T00:01:00.5Z'.ts_unix_nano()", "60500000000")
                .method(unix(1_000_000_000));
        s.add("parse_duration", "The nanoseconds in a duration such as `1h30m`.")
                .example("'1m0.5s'.parse_duration()", "60500000000")
                .method((value, args) -> DurationSyntax.go(Values.string(value)));
        s.add("parse_duration_iso8601", "The nanoseconds in one such as `PT1H30M`.")
                .example("'PT1M0.5S'.parse_duration_iso8601()", "60500000000")
                .method((value, args) -> DurationSyntax.iso(Values.string(value)));
        s.alias("format_timestamp", "ts_format");
        s.alias("format_timestamp_strftime", "ts_strftime");
        s.alias("format_timestamp_unix", "ts_unix");
        s.alias("format_timestamp_unix_milli", "ts_unix_milli");
        s.alias("format_timestamp_unix_micro", "ts_unix_micro");
        s.alias("format_timestamp_unix_nano", "ts_unix_nano");
        s.add("parse_timestamp", "As `ts_parse`, but gives an RFC 3339 string.", format, zone)
                .example("'4 Jul 2024'.parse_timestamp('2 Jan 2006').uppercase()", "'2024-07-04T00:00:00Z'")
                .prepared(args -> asText(parser(TimeLayout.go(args.string(0)), args)));
        s.add("parse_timestamp_strptime", "As `ts_strptime`, but gives an RFC 3339 string.", format, zone)
                .example("'2024-186'.parse_timestamp_strptime('%Y-%j')", "'2024-07-04T00:00:00Z'")
                .prepared(args -> asText(parser(TimeLayout.strftime(args.string(0)), args)));
        return s;
    }

    private static Transform parser(TimeLayout layout, CallArguments args) {
        ZoneId zone = args.has(1) ? Zones.named(args.string(1)) : null;
        return value -> layout.parse(Values.string(value), zone);
    }

    private static Transform asText(Transform parser) {
        return value -> Values.toText(parser.apply(value));
    }

    private static BuiltinSection.MethodBody unix(long unitsPerSecond) {
        return (value, args) -> Timestamps.unix(Timestamps.of(value).toInstant(), unitsPerSecond);
    }

    private static Transform formatter(TimeLayout layout, CallArguments args) {
        ZoneId zone = args.has(1) ? Zones.named(args.string(1)) : null;
        return value -> {
            ZonedDateTime time = Timestamps.of(value);
            return layout.format(zone == null ? time : time.withZoneSameInstant(zone));
        };
    }
}
