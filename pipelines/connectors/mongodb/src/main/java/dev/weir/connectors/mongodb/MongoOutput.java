package dev.weir.connectors.mongodb;

import com.mongodb.MongoException;
import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.PartialWriteException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes each batch in order, up to the first message that the server refuses. */
final class MongoOutput implements Output {
    /** A majority's confirmation takes a sync of the journal, which the messages that are waiting can share. */
    private static final BatchPolicy WHATEVER_IS_WAITING = BatchPolicy.withoutWaiting(1000, 4 << 20);

    private final Config config;
    private final MongoConnection connection;
    private final MongoWriter writer;

    MongoOutput(Config config) {
        this.config = config;
        // The pipeline tries again by itself, and meanwhile says why it is not ready.
        this.connection = new MongoConnection(config, Duration.ofSeconds(2));
        this.writer = new MongoWriter(config, config.get(MongoFields.WRITE), connection);
    }

    @Override
    public OutputPolicy policy() {
        BatchPolicy batching = config.get(BatchPolicy.FIELD);
        return OutputPolicy.of(OutputPolicy.Order.KEPT)
                .withMaxInFlight(config.get(MongoFields.MAX_IN_FLIGHT))
                .withBatching(batching.isNone() ? WHATEVER_IS_WAITING : batching);
    }

    @Override
    public Optional<String> address() {
        return Optional.of(connection.address());
    }

    @Override
    public void connect() throws IOException {
        try {
            connection.ping();
        } catch (MongoException e) {
            throw connection.failure("use", e);
        }
    }

    @Override
    public void write(List<Message> batch) throws PartialWriteException {
        Optional<MongoWriter.Failure> outcome = writer.write(batch, 0);
        if (outcome.isPresent()) {
            MongoWriter.Failure failure = outcome.get();
            throw new PartialWriteException(
                    IntStream.range(failure.from(), failure.to())
                            .boxed()
                            .collect(Collectors.toMap(index -> index, index -> failure.cause())),
                    failure.to());
        }
    }

    @Override
    public void close() {
        connection.close();
    }
}
