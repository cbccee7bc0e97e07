package dev.weir.bloblang.builtin;

import dev.weir.bloblang.call.BuiltinSection;
import dev.weir.bloblang.call.CallArguments;
import dev.weir.bloblang.call.CallSite;
import dev.weir.bloblang.call.Param;
import dev.weir.bloblang.runtime.EvaluationFrame;
import dev.weir.bloblang.runtime.Expr;
import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.JsonReader;
import dev.weir.bloblang.value.MappingLimits;
import dev.weir.bloblang.value.MemoryBudget;
import dev.weir.bloblang.value.Quoting;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

final class FileFunctions {
    private FileFunctions() {}

    static BuiltinSection section() {
        BuiltinSection s = new BuiltinSection("Files");
        Param path = Param.string("path");
        Param noCache = Param.bool("no_cache").or(false);
        s.add(
                        "file",
                        "The bytes of a file, by a path from the working directory. It is read once, unless `no_cache` is set or the path changes.",
                        path,
                        noCache)
                .example("file(env('SAMPLE')).string()", "'{\\'depth\\':10}'")
                .compiled(call -> new Reader(call, Path.of(""), args -> args.bool(1), bytes -> bytes));
        s.add(
                        "file_rel",
                        "As `file`, but in a mapping that was read from a file, the path starts at that file's directory.",
                        path,
                        noCache)
                .example("file_rel(env('SAMPLE')).length()", "12")
                .compiled(call ->
                        new Reader(call, call.surroundings().directory(), args -> args.bool(1), bytes -> bytes));
        s.add("file_rel_json", "As `file_rel`, but parsed as JSON.", path)
                .example("file_rel_json(env('SAMPLE')).depth", "10")
                .compiled(call -> new Reader(
                        call, call.surroundings().directory(), args -> false, bytes -> JsonReader.read(bytes, true)));
        return s;
    }

    private static final class Reader implements Expr {
        private final CallSite call;
        private final Path directory;
        private final Predicate<CallArguments> readsAgain;
        private final Function<byte[], @Nullable Object> parser;
        private volatile @Nullable Content last;

        private record Content(String path, @Nullable Object value) {}

        Reader(
                CallSite call,
                Path directory,
                Predicate<CallArguments> readsAgain,
                Function<byte[], @Nullable Object> parser) {
            this.call = call;
            this.directory = directory;
            this.readsAgain = readsAgain;
            this.parser = parser;
            // So that lint finds a file that is missing.
            CallArguments constants = call.constantArgs();
            last = constants == null || readsAgain.test(constants) ? null : read(constants.string(0));
        }

        @Override
        public @Nullable Object eval(EvaluationFrame frame, @Nullable Object self) {
            CallArguments args = call.args(frame, self);
            Content content = last;
            if (content == null || !content.path().equals(args.string(0)) || readsAgain.test(args)) {
                content = read(args.string(0));
                last = content;
            }
            return content.value();
        }

        private Content read(String path) {
            try (InputStream in = Files.newInputStream(directory.resolve(path))) {
                byte[] bytes = in.readNBytes(MappingLimits.MAX_TEXT_LENGTH + 1);
                MappingLimits.checkTextLength(bytes.length);
                return new Content(path, parser.apply(MemoryBudget.current().charged(bytes)));
            } catch (IOException | InvalidPathException e) {
                throw new EvaluationFailure("cannot read the file " + Quoting.excerpt(path) + ": " + e);
            }
        }
    }
}
