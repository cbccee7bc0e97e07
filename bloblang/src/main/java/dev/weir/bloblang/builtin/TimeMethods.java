package dev.weir.bloblang.builtin;

import dev.weir.bloblang.call.Args;
import dev.weir.bloblang.call.Param;
import dev.weir.bloblang.call.Section;
import dev.weir.bloblang.call.Transform;
import dev.weir.bloblang.time.Durations;
import dev.weir.bloblang.time.TimeLayout;
import dev.weir.bloblang.time.Timestamps;
import dev.weir.bloblang.value.Values;
import java.time.ZoneId;
import java.time.ZonedDateTime;

final class TimeMethods {
    private TimeMethods() {}

    static Section section() {
        Section s = new Section("Timestamps");
        Param zone = Param.string("tz").optional();
        s.add(
                        "ts_format",
                        "As text, in a Go layout.",
                        Param.string("format").or("2006-01-02T15:04:05.999999999Z07:00"),
                        zone)
                .prepared(args -> formatter(TimeLayout.go(args.string(0)), args));
        Param format = Param.string("format");
        Param duration = Param.string("duration");
        s.add("ts_strftime", "As text, with `%Y`, `%m` and the like.", format, zone)
                .prepared(args -> formatter(TimeLayout.strftime(args.string(0)), args));
        s.add("ts_parse", "Text in a Go layout, as a timestamp.", format)
                .prepared(args -> parser(TimeLayout.go(args.string(0))));
        s.add("ts_strptime", "Text in a layout with `%Y`, as a timestamp.", format)
                .prepared(args -> parser(TimeLayout.strftime(args.string(0))));
        s.add("ts_tz", "The same moment in another time zone.", Param.string("tz"))
                .prepared(args -> {
                    ZoneId target = Timestamps.zone(args.string(0));
                    return value -> Timestamps.of(value).withZoneSameInstant(target);
                });
        s.add("ts_round", "Rounded to a multiple of so many nanoseconds.", Param.integer("duration"))
                .method((value, args) -> Timestamps.round(Timestamps.of(value), args.integer(0)));
        s.add("ts_sub", "The nanoseconds since another timestamp.", Param.any("t2"))
                .method((value, args) -> Timestamps.nanosSince(Timestamps.of(value), Timestamps.of(args.get(0))));
        s.add("ts_add_iso8601", "Later by a duration such as `P1M2D`.", duration)
                .method((value, args) -> Durations.shift(Timestamps.of(value), args.string(0), 1));
        s.add("ts_sub_iso8601", "Earlier by one.", duration)
                .method((value, args) -> Durations.shift(Timestamps.of(value), args.string(0), -1));
        s.add("ts_unix", "Seconds since 1970.").method(unix(1));
        s.add("ts_unix_milli", "Milliseconds since 1970.").method(unix(1_000));
        s.add("ts_unix_micro", "Microseconds since 1970.").method(unix(1_000_000));
        s.add("ts_unix_nano", "Nanoseconds since 1970.").method(unix(1_000_000_000));
        s.add("parse_duration", "The nanoseconds in a duration such as `1h30m`.")
                .method((value, args) -> Durations.go(Values.string(value)));
        s.add("parse_duration_iso8601", "The nanoseconds in one such as `PT1H30M`.")
                .method((value, args) -> Durations.iso(Values.string(value)));
        s.alias("format_timestamp", "ts_format");
        s.alias("format_timestamp_strftime", "ts_strftime");
        s.alias("format_timestamp_unix", "ts_unix");
        s.alias("parse_timestamp", "ts_parse");
        s.alias("parse_timestamp_strptime", "ts_strptime");
        return s;
    }

    private static Transform parser(TimeLayout layout) {
        return value -> layout.parse(Values.string(value));
    }

    private static Section.MethodBody unix(long unitsPerSecond) {
        return (value, args) -> Timestamps.unix(Timestamps.of(value).toInstant(), unitsPerSecond);
    }

    private static Transform formatter(TimeLayout layout, Args args) {
        ZoneId zone = args.has(1) ? Timestamps.zone(args.string(1)) : null;
        return value -> {
            ZonedDateTime time = Timestamps.of(value);
            return layout.format(zone == null ? time : time.withZoneSameInstant(zone));
        };
    }
}
