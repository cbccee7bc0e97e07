package dev.weir.connectors.mongodb;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.mongodb.ConnectionString;
import com.mongodb.MongoClientSettings;
import com.mongodb.MongoCredential;
import com.mongodb.MongoSocketException;
import com.mongodb.MongoTimeoutException;
import com.mongodb.client.MongoClient;
import com.mongodb.client.MongoClients;
import com.mongodb.client.MongoCollection;
import com.mongodb.client.MongoDatabase;
import dev.weir.pipeline.api.Config;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.bson.BsonDocument;
import org.bson.BsonInt32;
import org.bson.RawBsonDocument;
import org.jspecify.annotations.Nullable;

/** One component's client, which is made when it is first used, since it starts to connect at once. Any thread may call it. */
final class MongoConnection implements AutoCloseable {
    private final Config config;
    private final Duration patience;
    private @Nullable MongoClient client;
    private boolean closed;

    /** @param patience how long an operation waits for a server, unless the URL says otherwise */
    MongoConnection(Config config, Duration patience) {
        this.config = config;
        this.patience = patience;
    }

    MongoCollection<RawBsonDocument> collection(String name) {
        return database().getCollection(name, RawBsonDocument.class);
    }

    void ping() {
        database().runCommand(new BsonDocument("ping", new BsonInt32(1)));
    }

    /** The hosts, without the login or the options. */
    String address() {
        return config.get(MongoFields.URL).reveal().replaceFirst("^[^/]*//(.*@)?([^/?]*).*", "$2");
    }

    /** If no server answered, it is a {@link ConnectException}, so that a fallback passes an output by until it connects. */
    IOException failure(String doing, RuntimeException cause) {
        String message = "cannot " + doing + " MongoDB at " + address();
        IOException failure = isOutage(cause) ? new ConnectException(message) : new IOException(message);
        failure.initCause(cause);
        return failure;
    }

    static boolean isOutage(RuntimeException failure) {
        return failure instanceof MongoTimeoutException || failure instanceof MongoSocketException;
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (client != null) {
            client.close();
        }
    }

    private synchronized MongoDatabase database() {
        if (closed) {
            throw new IllegalStateException("the pipeline has ended");
        } else if (client == null) {
            client = MongoClients.create(settings());
        }
        return client.getDatabase(config.get(MongoFields.DATABASE));
    }

    private MongoClientSettings settings() {
        String text = config.get(MongoFields.URL).reveal();
        ConnectionString url = new ConnectionString(text);
        MongoClientSettings.Builder settings = MongoClientSettings.builder()
                .applicationName(config.get(MongoFields.APP_NAME))
                .applyToClusterSettings(
                        cluster -> cluster.serverSelectionTimeout(patience.toMillis(), TimeUnit.MILLISECONDS))
                .applyConnectionString(url);
        config.get(MongoFields.USERNAME).ifPresent(user -> {
            // The driver reads this option only from a URL that has a user.
            Matcher source = Pattern.compile("(?i)[?&]authSource=([^&]+)").matcher(text);
            settings.credential(MongoCredential.createCredential(
                    user,
                    source.find() ? URLDecoder.decode(source.group(1), UTF_8) : "admin",
                    config.get(MongoFields.PASSWORD).reveal().toCharArray()));
        });
        return settings.build();
    }
}
