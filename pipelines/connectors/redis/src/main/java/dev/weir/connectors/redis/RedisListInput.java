package dev.weir.connectors.redis;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.locks.ReentrantLock;

/** Pops messages from a list, and pushes back those that the pipeline stopped without writing. */
final class RedisListInput implements Input {
    private static final Field<String> KEY = Field.required("key", Type.string(), "The list to read.");
    private static final Field<String> COMMAND =
            Field.withDefault("command", Type.choice("blpop", "brpop"), "blpop", "The end to take from.");

    static final Component COMPONENT = Component.input(
            "redis_list",
            "Pops messages from a Redis list. The list cannot deliver a message again, so a crash loses those that are in the pipeline.",
            RedisFields.with(
                    KEY,
                    COMMAND,
                    InputPolicy.AUTO_REPLAY_NACKS,
                    Field.tuning("timeout"),
                    Field.tuning("max_in_flight")),
            RedisListInput::new);

    /** A stop waits for the pop that is under way, since breaking it off could lose its message. */
    private static final int BLOCK_SECONDS = 1;

    private final Config config;
    private final Context context;
    private final RedisServers servers;
    private final ReentrantLock popping = new ReentrantLock();
    private final ConcurrentNavigableMap<Long, byte[]> unwritten = new ConcurrentSkipListMap<>();
    private long popped;

    private RedisListInput(Config config, Context context) {
        this.config = config;
        this.context = context;
        this.servers = new RedisServers(config, false);
    }

    @Override
    public InputPolicy policy() {
        return InputPolicy.DEFAULT.withReplayedNacks(config.get(InputPolicy.AUTO_REPLAY_NACKS));
    }

    @Override
    public void run(Intake intake) throws IOException, InterruptedException {
        RedisCommand pop = RedisCommand.on(config.get(COMMAND), config.get(KEY)).add(BLOCK_SECONDS);
        popping.lockInterruptibly();
        try {
            servers.hold(pop, connection -> {
                connection.ping();
                intake.connected();
                while (!intake.isStopping()) {
                    if (connection.executeCommand(pop.arguments()) instanceof List<?> keyAndValue) {
                        submit(intake, (byte[]) keyAndValue.get(1));
                    }
                }
                return pop;
            });
        } finally {
            popping.unlock();
        }
    }

    @Override
    public void close() throws IOException {
        popping.lock();
        try (servers) {
            if (!unwritten.isEmpty()) {
                pushBack();
            }
        } finally {
            popping.unlock();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The action cannot fail.
    private void submit(Intake intake, byte[] value) throws InterruptedException {
        long number = popped++;
        unwritten.put(number, value);
        intake.submit(List.of(Message.of(value))).whenComplete((unused, failure) -> {
            if (failure == null || (!intake.isStopping() && !config.get(InputPolicy.AUTO_REPLAY_NACKS))) {
                unwritten.remove(number);
            }
        });
    }

    private void pushBack() throws IOException {
        List<byte[]> newestFirst = List.copyOf(unwritten.descendingMap().values());
        try {
            servers.call(RedisCommand.on(config.get(COMMAND).equals("blpop") ? "LPUSH" : "RPUSH", config.get(KEY))
                    .addAll(newestFirst));
            context.logger().debug("Pushed {} unwritten messages back onto the list", newestFirst.size());
        } catch (IOException e) {
            throw new IOException(
                    newestFirst.size() + " messages are lost, since they could be neither written nor pushed back", e);
        }
    }
}
