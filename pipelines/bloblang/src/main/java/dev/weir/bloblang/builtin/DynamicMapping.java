package dev.weir.bloblang.builtin;

import dev.weir.bloblang.call.CallArguments;
import dev.weir.bloblang.call.CallSite;
import dev.weir.bloblang.runtime.EvaluationFrame;
import dev.weir.bloblang.runtime.Expr;
import dev.weir.bloblang.runtime.MappingBody;
import dev.weir.bloblang.runtime.MessageBatch;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The method {@code bloblang}. Its mapping may come from a message, so it runs on an empty one and cannot call what reads the process. */
final class DynamicMapping implements Expr {
    private final CallSite call;
    private volatile @Nullable Compiled last;

    private record Compiled(String source, MappingBody body) {}

    DynamicMapping(CallSite call) {
        this.call = call;
        CallArguments constants = call.constantArgs();
        last = constants == null ? null : compile(constants.string(0));
    }

    private Compiled compile(String source) {
        return new Compiled(source, call.surroundings().compileWithout(source, StandardLibrary.BEYOND_THE_MESSAGE));
    }

    @Override
    public @Nullable Object eval(EvaluationFrame frame, @Nullable Object self) {
        Object subject = call.target().eval(frame, self);
        String source = call.args(frame, self).string(0);
        Compiled compiled = last;
        if (compiled == null || !compiled.source().equals(source)) {
            compiled = compile(source);
            last = compiled;
        }
        return compiled.body()
                .eval(EvaluationFrame.of(new NoMessages(), 0, compiled.body().slots(), false), subject);
    }

    private static final class NoMessages implements MessageBatch {
        @Override
        public int size() {
            return 0;
        }

        @Override
        public byte[] bytes(int index) {
            return new byte[0];
        }

        @Override
        public @Nullable Object structured(int index) {
            return null;
        }

        @Override
        public Map<String, Object> metadata(int index) {
            return Map.of();
        }

        @Override
        public @Nullable String error(int index) {
            return null;
        }

        @Override
        public Map<String, String> errorSource(int index) {
            return Map.of();
        }

        @Override
        public @Nullable String environmentVariable(String name) {
            return null;
        }
    }
}
