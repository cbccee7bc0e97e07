package dev.weir.bloblang.builtin;

import dev.weir.bloblang.call.Args;
import dev.weir.bloblang.call.Param;
import dev.weir.bloblang.call.Section;
import dev.weir.bloblang.value.Draft;
import dev.weir.bloblang.value.FieldPath;
import dev.weir.bloblang.value.Marker;
import dev.weir.bloblang.value.Values;
import java.util.List;

final class ObjectMethods {
    private ObjectMethods() {}

    static Section section() {
        Section s = new Section("Objects");
        s.add("get", "The value at a dotted path.", Param.string("path"))
                .prepared(args -> FieldPath.parse(args.string(0))::get);
        s.add("exists", "Whether a dotted path is there, even if null.", Param.string("path"))
                .prepared(args -> FieldPath.parse(args.string(0))::existsIn);
        s.add("without", "Without these dotted paths.", Param.variadic("paths")).prepared(args -> {
            List<FieldPath> paths = paths(args);
            return value -> {
                Draft draft = new Draft(Values.object(value));
                paths.forEach(path -> draft.set(path, Marker.DELETED));
                return draft.snapshot();
            };
        });
        return s;
    }

    private static List<FieldPath> paths(Args args) {
        return args.array(0).stream()
                .map(path -> FieldPath.parse(Values.string(path)))
                .filter(path -> path.length() > 0)
                .toList();
    }
}
