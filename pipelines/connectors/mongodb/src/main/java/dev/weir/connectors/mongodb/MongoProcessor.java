package dev.weir.connectors.mongodb;

import com.mongodb.MongoException;
import com.mongodb.client.MongoCursor;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.bson.RawBsonDocument;

/** Runs an operation for each message, and flags those for which it fails. */
final class MongoProcessor implements Processor {
    private final Config config;
    private final Context context;
    private final MongoOperation operation;
    private final MongoConnection connection;
    private final MongoWriter writer;

    MongoProcessor(Config config, Context context) {
        this.config = config;
        this.context = context;
        this.operation = config.get(MongoFields.OPERATION);
        // Long enough for an election, since some inputs give up a message that fails.
        this.connection = new MongoConnection(config, Duration.ofSeconds(30));
        this.writer = new MongoWriter(config, operation, connection);
    }

    @Override
    public List<List<Message>> process(List<Message> batch) throws InterruptedException {
        List<Message> results = new ArrayList<>(batch);
        for (int next = 0; next < batch.size(); ) {
            Optional<MongoWriter.Failure> outcome =
                    operation.writes() ? writer.write(batch, next) : read(batch, results, next);
            if (Thread.interrupted()) {
                throw new InterruptedException();
            } else if (outcome.isEmpty()) {
                break;
            }
            MongoWriter.Failure failure = outcome.get();
            next = failure.ofOneMessage() ? failure.to() : batch.size();
            String reason = context.describe(failure.cause());
            for (int index = failure.from(); index < next; index++) {
                results.set(index, batch.get(index).withError(reason));
            }
        }
        return List.of(results);
    }

    @Override
    public void close() {
        connection.close();
    }

    /** As {@link MongoWriter#write}, for the operations that read. */
    private Optional<MongoWriter.Failure> read(List<Message> batch, List<Message> results, int start) {
        for (int index = start; index < batch.size(); index++) {
            MongoMaps maps = new MongoMaps(config, batch, index);
            try {
                results.set(
                        index,
                        batch.get(index)
                                .withBytes(operation == MongoOperation.FIND_ONE ? findOne(maps) : aggregate(maps)));
            } catch (IllegalArgumentException e) {
                return Optional.of(new MongoWriter.Failure(index, index + 1, e, true));
            } catch (MongoException e) {
                return Optional.of(new MongoWriter.Failure(
                        index, index + 1, connection.failure("read from", e), !MongoConnection.isOutage(e)));
            }
        }
        return Optional.empty();
    }

    private byte[] findOne(MongoMaps maps) {
        RawBsonDocument found = connection
                .collection(maps.collection())
                .find(maps.filter())
                .hint(maps.hint())
                .first();
        if (found == null) {
            // Configs look for these words of Go's driver.
            throw new IllegalArgumentException("mongo: no documents in result");
        }
        return ExtendedJson.bytesOf(found, config);
    }

    private byte[] aggregate(MongoMaps maps) {
        ByteArrayOutputStream array = new ByteArrayOutputStream();
        array.write('[');
        try (MongoCursor<RawBsonDocument> cursor = connection
                .collection(maps.collection())
                .aggregate(maps.stages())
                .cursor()) {
            while (cursor.hasNext()) {
                if (array.size() > 1) {
                    array.write(',');
                }
                array.writeBytes(ExtendedJson.bytesOf(cursor.next(), config));
                if (array.size() > context.byteBudget()) {
                    throw new IllegalArgumentException(
                            "the result is larger than pipeline.max_bytes; add a $limit stage");
                }
            }
        }
        array.write(']');
        return array.toByteArray();
    }
}
