package dev.weir.connectors.javascript;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.weir.pipeline.api.Message;
import io.roastedroot.quickjs4j.core.Builtins;
import io.roastedroot.quickjs4j.core.Engine;
import io.roastedroot.quickjs4j.core.HostFunction;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import run.endive.runtime.ByteArrayMemory;
import run.endive.wasm.types.MemoryLimits;

/** One engine, on a thread of its own, which an interrupt stops wherever the script is. One caller uses it at a time. */
final class ScriptRunner implements AutoCloseable {
    private static final int PAGE_BYTES = 64 << 10;
    private static final int MOST_PAGES = (1 << 30) / PAGE_BYTES;
    /** The engine's own stack is then the one that ends a recursion, at the same depth on any machine. */
    private static final long STACK_BYTES = 32 << 20;
    /** The engine keeps about this much each time that it is entered. Only scripts with promises make it leave. */
    private static final int BYTES_KEPT_BY_ENTRY = 1024;

    private static final ObjectMapper MAPPER = new ObjectMapper(OriginalJson.FACTORY.copy());

    private final ScriptModules.Source script;
    private final ScriptFunctions functions;
    private final long mostBytes;
    private final Thread thread = new Thread(null, this::serve, "weir-javascript", STACK_BYTES);
    private final BlockingQueue<Message> requests = new LinkedBlockingQueue<>();
    private final BlockingQueue<Result> results = new LinkedBlockingQueue<>();
    private boolean usable = true;

    // These two belong to the engine's thread.
    private @Nullable Message draft;
    private long entries;

    /** Without a message if the script failed. */
    private record Result(@Nullable Message message, String error, boolean isLast) {}

    private ScriptRunner(ScriptModules.Source script, ScriptFunctions functions, long mostBytes) {
        this.script = script;
        this.functions = functions;
        this.mostBytes = mostBytes;
    }

    static ScriptRunner start(ScriptModules.Source script, ScriptFunctions functions, long mostBytes) {
        ScriptRunner runner = new ScriptRunner(script, functions, mostBytes);
        runner.thread.setDaemon(true);
        runner.thread.start();
        return runner;
    }

    /** Throws {@link IllegalArgumentException}, and runs nothing of the script. */
    static void checkSyntax(String code, long mostBytes) {
        try (Engine engine = engine(mostBytes, (name, arguments) -> {
            if (name.equals("failed")) {
                throw new IllegalArgumentException(arguments.get(0));
            }
            return Map.of("value", code);
        })) {
            engine.exec(engine.compile(driver() + "\nweirCheck();"));
        }
    }

    /** A message whose script fails is flagged, and otherwise as it came. */
    Message run(Message message, Duration timeout) throws InterruptedException {
        requests.add(message);
        Result result = null;
        try {
            result = timeout.isZero() ? results.take() : results.poll(timeout.toNanos(), TimeUnit.NANOSECONDS);
        } finally {
            if (result == null || result.isLast()) {
                usable = false;
                close();
            }
        }
        if (result == null) {
            return message.withError("the script was stopped after its timeout of " + timeout.toMillis() + "ms");
        }
        return result.message() != null ? result.message() : message.withError(result.error());
    }

    boolean isUsable() {
        return usable;
    }

    @Override
    public void close() {
        thread.interrupt();
    }

    private void serve() {
        try (Engine engine = engine(mostBytes, this::answer)) {
            engine.exec(engine.compile(driver()));
            for (int loop = engine.compileRaw("weirServe()".getBytes(UTF_8)); ; entries++) {
                engine.exec(loop);
            }
        } catch (RuntimeException | StackOverflowError broken) {
            // The engine says only that it has trapped. After close() nobody reads this.
            results.add(new Result(null, outOfRoom() + ", or calls itself too deeply", true));
        }
    }

    private String outOfRoom() {
        return "the script needs more than its " + (mostBytes >> 20) + " MiB of pipeline.max_bytes";
    }

    /** An exception must not pass through the engine unless that is to end, so the script gets a failure as a value. */
    private Object answer(String name, List<String> arguments) {
        try {
            return Collections.singletonMap("value", call(name, arguments));
        } catch (IOException | IllegalArgumentException e) {
            return Map.of("error", functions.describe(e));
        } catch (InterruptedException e) {
            throw new CancellationException();
        }
    }

    private @Nullable Object call(String name, List<String> arguments) throws IOException, InterruptedException {
        boolean isWorn = entries * BYTES_KEPT_BY_ENTRY > mostBytes / 4;
        switch (name) {
            case "script" -> {
                return script;
            }
            case "next" -> draft = requests.take();
            case "finished" -> results.add(new Result(draft, "", isWorn));
            case "failed" -> results.add(new Result(null, arguments.get(0), isWorn));
            case "exhausted" -> results.add(new Result(null, outOfRoom(), true));
            case "setText", "setJson", "setMeta", "setMetaJson" ->
                draft = ScriptFunctions.change(name, arguments, requireNonNull(draft));
            default -> {
                return functions.read(name, arguments, requireNonNull(draft));
            }
        }
        return null;
    }

    private static Engine engine(long mostBytes, BiFunction<String, List<String>, Object> host) {
        HostFunction call = new HostFunction(
                "call",
                List.of(String.class, String[].class),
                Object.class,
                arguments -> host.apply((String) arguments.get(0), List.of((String[]) arguments.get(1))));
        return Engine.builder()
                .withObjectMapper(MAPPER)
                .withMemoryFactory(limits -> new ByteArrayMemory(
                        new MemoryLimits(limits.initialPages(), (int) Math.min(MOST_PAGES, mostBytes / PAGE_BYTES))))
                .addBuiltins(Builtins.builder("weirHost").add(call).build())
                .build();
    }

    private static String driver() {
        try (InputStream text = requireNonNull(ScriptRunner.class.getResourceAsStream("driver.js"))) {
            return new String(text.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
