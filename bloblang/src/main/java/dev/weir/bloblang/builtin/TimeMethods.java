package dev.weir.bloblang.builtin;

import dev.weir.bloblang.call.Args;
import dev.weir.bloblang.call.Param;
import dev.weir.bloblang.call.Section;
import dev.weir.bloblang.call.Transform;
import dev.weir.bloblang.time.TimeLayout;
import dev.weir.bloblang.time.Timestamps;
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
        return s;
    }

    private static Transform formatter(TimeLayout layout, Args args) {
        ZoneId zone = args.has(1) ? Timestamps.zone(args.string(1)) : null;
        return value -> {
            ZonedDateTime time = Timestamps.of(value);
            return layout.format(zone == null ? time : time.withZoneSameInstant(zone));
        };
    }
}
