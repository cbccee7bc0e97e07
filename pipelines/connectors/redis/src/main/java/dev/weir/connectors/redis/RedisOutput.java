package dev.weir.connectors.redis;

import dev.weir.connectors.messaging.PipelinedWrites;
import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.PartialWriteException;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Writes each message with one command, and each batch in one round trip. */
final class RedisOutput implements Output {
    static final Field<Integer> MAX_IN_FLIGHT = OutputPolicy.maxInFlightField(64);

    /** The command for one message. */
    interface Encoder {
        RedisCommand encode(List<Message> batch, int index);
    }

    private final Config config;
    private final RedisServers servers;
    private final Encoder encoder;
    private final boolean transactional;

    /**
     * Redis goes on after a command that it refuses. Only within a transaction on one key does it treat all alike, so that a batch
     * can have many messages of one ordering key.
     *
     * @param alike whether all commands have the same target, and nothing else by which the server could tell them apart
     */
    RedisOutput(Config config, boolean alike, Encoder encoder) {
        this.config = config;
        this.servers = new RedisServers(config, false);
        this.encoder = encoder;
        this.transactional = alike && !servers.isCluster();
    }

    @Override
    public OutputPolicy policy() {
        return PipelinedWrites.policy(
                transactional ? OutputPolicy.Order.KEPT : OutputPolicy.Order.NOT_KEPT,
                config.get(MAX_IN_FLIGHT),
                config.get(BatchPolicy.FIELD));
    }

    @Override
    public Optional<String> address() {
        return Optional.of(servers.toString());
    }

    @Override
    public void connect() throws IOException {
        servers.call(new RedisCommand("PING", new byte[0]));
    }

    @Override
    public void write(List<Message> batch) throws IOException, PartialWriteException, InterruptedException {
        PipelinedWrites.Prefix<RedisCommand> encoded =
                PipelinedWrites.untilFailure(batch.size(), index -> encoder.encode(batch, index));
        List<RedisCommand> commands = encoded.results();
        List<@Nullable Object> replies =
                transactional && commands.size() > 1 ? servers.transaction(commands) : servers.pipeline(commands);
        new PipelinedWrites.Prefix<>(replies, encoded.stop()).confirm(reply -> {
            if (reply instanceof IOException failure) {
                throw failure;
            }
        });
    }

    @Override
    public void close() throws IOException {
        servers.close();
    }
}
