package dev.weir.connectors.mongodb;

import static java.util.Objects.requireNonNullElse;

import com.mongodb.MongoCursorNotFoundException;
import com.mongodb.MongoException;
import com.mongodb.MongoNodeIsRecoveringException;
import com.mongodb.MongoNotPrimaryException;
import com.mongodb.MongoServerException;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoCursor;
import com.mongodb.client.MongoIterable;
import dev.weir.connectors.checkpoint.SilenceWatch;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.UnrecoverableException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.bson.Document;
import org.bson.RawBsonDocument;
import org.jspecify.annotations.Nullable;

/** Makes a message of each document of one query, and then ends. A lost cursor runs the query again from its start. */
final class MongoInput implements Input {
    /** Or the server sends 16 MiB at a time, and drops the cursor if a slow output takes ten minutes over them. */
    private static final int MOST_FETCHED = 1000;

    private static final int FETCH_BYTES = 2 << 20;

    private final Config config;
    private final Context context;
    private final MongoConnection connection;
    private final Map<String, Object> metadata;

    /** Kept for another try, which would otherwise miss documents if the query follows the clock. */
    private @Nullable Object query;

    MongoInput(Config config, Context context) {
        this.context = context;
        this.config = config;
        this.connection = new MongoConnection(config, Duration.ofSeconds(2));
        this.metadata = Map.of(
                "mongo_database", config.get(MongoFields.DATABASE), "mongo_collection", config.get(MongoFields.SOURCE));
    }

    @Override
    public InputPolicy policy() {
        return InputPolicy.DEFAULT.withEnd(true).withReplayedNacks(config.get(InputPolicy.AUTO_REPLAY_NACKS));
    }

    @Override
    public void run(Intake intake) throws IOException, InterruptedException, UnrecoverableException {
        try (SilenceWatch watch = new SilenceWatch(context, "MongoDB at " + connection.address())) {
            connection.ping();
            intake.connected();
            read(intake, watch);
        } catch (MongoCursorNotFoundException | MongoNodeIsRecoveringException | MongoNotPrimaryException e) {
            throw connection.failure("finish the query, which will run again from its start, on", e);
        } catch (MongoServerException | IllegalArgumentException e) {
            throw new UnrecoverableException("the query failed on MongoDB at " + connection.address(), e);
        } catch (MongoException e) {
            throw connection.failure("read from", e);
        }
    }

    @Override
    public void close() {
        connection.close();
    }

    private void read(Intake intake, SilenceWatch watch) throws InterruptedException {
        int batchSize = config.get(MongoFields.BATCH_SIZE).orElse(1);
        try (MongoCursor<RawBsonDocument> cursor = results()
                .batchSize(config.get(MongoFields.BATCH_SIZE).orElseGet(this::fetchSize))
                .cursor()) {
            while (cursor.hasNext()) {
                List<Message> batch = new ArrayList<>();
                // A batch ends with the server's reply, which bounds its bytes.
                do {
                    batch.add(Message.of(ExtendedJson.bytesOf(cursor.next(), config), metadata));
                } while (batch.size() < batchSize && cursor.available() > 0);
                var unused = watch.submit(intake, batch);
            }
        }
        query = null;
    }

    /** A cursor counts documents and not bytes, so the collection's first stands for the rest. */
    private int fetchSize() {
        RawBsonDocument first =
                connection.collection(config.get(MongoFields.SOURCE)).find().first();
        return first == null
                ? MOST_FETCHED
                : Math.min(MOST_FETCHED, 2 + FETCH_BYTES / first.getByteBuffer().remaining());
    }

    private MongoIterable<RawBsonDocument> results() {
        if (query == null) {
            // A mapping that assigns nothing, such as an empty one, finds every document.
            query = requireNonNullElse(
                    ExtendedJson.withDates(config.get(MongoFields.QUERY).query(List.of(), 0)), Map.of());
        }
        MongoCollection<RawBsonDocument> collection = connection.collection(config.get(MongoFields.SOURCE));
        if (config.get(MongoFields.READ).equals("aggregate")) {
            return collection.aggregate(ExtendedJson.stagesOf(MongoFields.QUERY, query));
        }
        return collection
                .find(ExtendedJson.documentOf(MongoFields.QUERY, query))
                .sort(new Document(config.get(MongoFields.SORT)))
                .limit(config.get(MongoFields.LIMIT));
    }
}
