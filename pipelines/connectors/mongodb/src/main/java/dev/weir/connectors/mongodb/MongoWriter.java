package dev.weir.connectors.mongodb;

import com.mongodb.MongoBulkWriteException;
import com.mongodb.MongoException;
import com.mongodb.WriteConcern;
import com.mongodb.bulk.BulkWriteError;
import com.mongodb.client.model.WriteModel;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Message;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.bson.RawBsonDocument;

/** Carries out the writes of a batch in their order, with one bulk write for each run of messages that share a collection. */
final class MongoWriter {
    /**
     * The messages before {@code from} are written, those up to {@code to} failed, and the rest were not tried.
     *
     * @param ofOneMessage the fault is not the server's, so the rest may be tried at once
     */
    record Failure(int from, int to, Exception cause, boolean ofOneMessage) {}

    private final Config config;
    private final MongoOperation operation;
    private final MongoConnection connection;
    private final WriteConcern concern;

    MongoWriter(Config config, MongoOperation operation, MongoConnection connection) {
        this.config = config;
        this.operation = operation;
        this.connection = connection;
        Config asked = config.get(MongoFields.WRITE_CONCERN);
        String w = asked.get(MongoFields.W).orElse("majority");
        // An explicit false would let a majority confirm what is only in memory.
        this.concern = (w.matches("\\d{1,9}") ? new WriteConcern(Integer.parseInt(w)) : new WriteConcern(w))
                .withJournal(asked.get(MongoFields.JOURNAL) ? true : null)
                .withWTimeout(asked.get(MongoFields.W_TIMEOUT).toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Writes from this index on, and stops at the first failure. */
    Optional<Failure> write(List<Message> batch, int start) {
        List<WriteModel<RawBsonDocument>> run = new ArrayList<>();
        String collection = "";
        for (int index = start; index < batch.size(); index++) {
            MongoMaps maps = new MongoMaps(config, batch, index);
            String next;
            WriteModel<RawBsonDocument> write;
            try {
                next = maps.collection();
                write = maps.write(operation);
            } catch (IllegalArgumentException e) {
                Failure refused = new Failure(index, index + 1, e, true);
                return send(collection, run, index).or(() -> Optional.of(refused));
            }
            if (!next.equals(collection)) {
                Optional<Failure> failure = send(collection, run, index);
                if (failure.isPresent()) {
                    return failure;
                }
                run.clear();
                collection = next;
            }
            run.add(write);
        }
        return send(collection, run, batch.size());
    }

    private Optional<Failure> send(String collection, List<WriteModel<RawBsonDocument>> run, int end) {
        int start = end - run.size();
        try {
            if (!run.isEmpty()) {
                connection.collection(collection).withWriteConcern(concern).bulkWrite(run);
            }
            return Optional.empty();
        } catch (MongoException | IllegalArgumentException e) {
            if (e instanceof MongoBulkWriteException bulk && bulk.getWriteConcernError() == null) {
                BulkWriteError error = bulk.getWriteErrors().get(0);
                int index = start + error.getIndex();
                return Optional.of(new Failure(
                        index, index + 1, new IOException("MongoDB refused the write: " + error.getMessage()), true));
            }
            return Optional.of(new Failure(start, end, connection.failure("write to", e), false));
        }
    }
}
