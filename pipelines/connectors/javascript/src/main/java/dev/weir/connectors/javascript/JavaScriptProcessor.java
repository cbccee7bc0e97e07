package dev.weir.connectors.javascript;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;

/** Runs a script on each message, in as many engines as {@code pipeline.max_bytes} has room for. */
final class JavaScriptProcessor implements Processor {
    private static final long LEAST_ENGINE_BYTES = 16 << 20;
    private static final long USUAL_ENGINE_BYTES = 64 << 20;

    private static final Field<Optional<String>> CODE =
            Field.optional("code", Type.string().convert(JavaScriptProcessor::checked), "The script.");
    private static final Field<Optional<String>> FILE =
            Field.optional("file", Type.string(), "A file with the script, in place of `code`.");
    private static final Field<List<String>> GLOBAL_FOLDERS = Field.withDefault(
            "global_folders", Type.listOf(Type.string()), "[]", "Where `require` looks after `node_modules`.");
    private static final Field<Duration> TIMEOUT = Field.withDefault(
            "timeout",
            Type.duration(),
            "30s",
            "A script that takes longer for one message is stopped, and the message is flagged.");

    static final Component COMPONENT = Component.processor(
            "javascript",
            "[Runs a script](../../guides/connectors.md#javascript) on each message.",
            Type.block(CODE, FILE, GLOBAL_FOLDERS, TIMEOUT).convert(config -> {
                if (config.isSet(CODE) == config.isSet(FILE)) {
                    throw new IllegalArgumentException("javascript needs either code or file");
                }
                return config;
            }),
            JavaScriptProcessor::new);

    private final ScriptModules.Source script;
    private final ScriptFunctions functions;
    private final Duration timeout;
    private final long engineBytes;
    private final Semaphore turns;
    private final Deque<ScriptRunner> idle = new ConcurrentLinkedDeque<>();
    private volatile boolean closed;

    private JavaScriptProcessor(Config config, Context context) throws IOException {
        if (config.isSet(FILE)) {
            script = ScriptModules.read(Path.of(config.get(FILE).orElseThrow()));
            checked(script.text());
        } else {
            script = ScriptModules.inline(config.get(CODE).orElseThrow());
        }
        int engines = (int) Math.max(
                1, Math.min(Runtime.getRuntime().availableProcessors(), context.byteBudget() / USUAL_ENGINE_BYTES));
        turns = new Semaphore(engines, true);
        engineBytes = Math.max(LEAST_ENGINE_BYTES, context.byteBudget() / engines);
        timeout = config.get(TIMEOUT);
        functions = new ScriptFunctions(new ScriptModules(config.get(GLOBAL_FOLDERS)), context, engineBytes / 4);
    }

    private static String checked(String code) {
        ScriptRunner.checkSyntax(code, USUAL_ENGINE_BYTES);
        return code;
    }

    @Override
    public List<List<Message>> process(List<Message> batch) throws InterruptedException {
        List<Message> results = new ArrayList<>(batch.size());
        turns.acquire();
        try {
            for (Message message : batch) {
                results.add(run(message));
            }
        } finally {
            turns.release();
        }
        return List.of(results);
    }

    @Override
    public void close() {
        closed = true;
        idle.forEach(ScriptRunner::close);
    }

    private Message run(Message message) throws InterruptedException {
        ScriptRunner runner = idle.pollFirst();
        if (runner == null) {
            runner = ScriptRunner.start(script, functions, engineBytes);
        }
        Message result = runner.run(message, timeout);
        if (runner.isUsable()) {
            idle.addFirst(runner);
        }
        if (closed) {
            runner.close();
        }
        return result;
    }
}
