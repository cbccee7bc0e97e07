package dev.weir.connectors.mongodb;

import dev.weir.bloblang.Interpolation;
import dev.weir.bloblang.Mapping;
import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.Secret;
import dev.weir.pipeline.api.Type;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** The config of the MongoDB components. */
final class MongoFields {
    static final Field<Secret> URL = Field.required(
            "url",
            Type.secret().convert(MongoFields::url),
            "A connection string, such as `mongodb://localhost:27017`. Its `tls=true` uses the JVM's trust store.");
    static final Field<String> DATABASE = Field.required("database", Type.string(), "The database.");
    static final Field<Optional<String>> USERNAME =
            Field.optional("username", Type.string(), "A user of the URL's `authSource`, or else of `admin`.");
    static final Field<Secret> PASSWORD = Field.withDefault("password", Type.secret(), "", "Its password.");
    static final Field<String> APP_NAME = Field.withDefault("app_name", Type.string(), "weir", "For the server's log.");
    static final Field<String> MARSHAL_MODE = Field.withDefault(
            "json_marshal_mode",
            Type.choice("canonical", "relaxed"),
            "canonical",
            "The form of extended JSON. `canonical` names the type of each number, and `relaxed` writes it plainly.");

    static final Field<String> SOURCE = Field.required("collection", Type.string(), "The collection.");
    static final Field<String> READ =
            Field.withDefault("operation", Type.choice("find", "aggregate"), "find", "What `query` is for.");
    static final Field<Mapping> QUERY =
            Field.required("query", Type.mapping(), "Gives a filter, or an array of stages, in extended JSON.");
    static final Field<Optional<Integer>> BATCH_SIZE = Field.optional(
            "batch_size", Type.integer(1), "The most documents in a batch. Without it, each is a batch of its own.");
    static final Field<Map<String, Integer>> SORT = Field.withDefault(
            "sort",
            Type.mapOf(Type.integer(-1, 1)),
            "{}",
            "For `find`: fields in their order, each with 1, or -1 to descend.");
    static final Field<Integer> LIMIT =
            Field.withDefault("limit", Type.integer(0), "0", "For `find`: the most documents, or 0 for all.");

    static final Field<Interpolation> COLLECTION =
            Field.required("collection", Type.interpolation(), "The collection.");
    static final Field<Optional<Mapping>> DOCUMENT_MAP = Field.optional(
            "document_map", Type.mapping(), "Gives the document, the update or the stages, in extended JSON.");
    static final Field<Optional<Mapping>> FILTER_MAP =
            Field.optional("filter_map", Type.mapping(), "Gives the filter, in extended JSON.");
    static final Field<Optional<Mapping>> HINT_MAP =
            Field.optional("hint_map", Type.mapping(), "Gives the keys of the index to use.");
    static final Field<Boolean> UPSERT = Field.withDefault(
            "upsert", Type.bool(), "false", "For `update-one` and `replace-one`: insert if nothing matches.");
    static final Field<Optional<String>> W = Field.optional(
            "w",
            Type.string().convert(MongoFields::acknowledgers),
            "A number of members, or a tag. By default `majority`.");
    static final Field<Boolean> JOURNAL =
            Field.withDefault("j", Type.bool(), "false", "Wait for the journal, as `majority` does anyway.");
    static final Field<Duration> W_TIMEOUT = Field.withDefault(
            "w_timeout", Type.durationOrEmpty(), "0s", "How long to wait for those members, or 0 for no limit.");
    static final Field<Config> WRITE_CONCERN =
            Field.withDefault("write_concern", Type.block(W, JOURNAL, W_TIMEOUT), "{}", "When a write counts as done.");
    static final Field<Integer> MAX_IN_FLIGHT = OutputPolicy.maxInFlightField(64);
    static final Field<MongoOperation> WRITE = Field.withDefault(
            "operation", MongoOperation.choice(MongoOperation::writes), "update-one", "What to do for each message.");
    static final Field<MongoOperation> OPERATION = Field.withDefault(
            "operation", MongoOperation.choice(any -> true), "insert-one", "What to do for each message.");

    private MongoFields() {}

    static List<Component> components() {
        return List.of(
                Component.input(
                        "mongodb",
                        "Makes a message of each document that [a query](../../guides/connectors.md#mongodb) finds, with the metadata `mongo_database` and `mongo_collection`, and then ends.",
                        block(List.of(
                                        SOURCE,
                                        READ,
                                        QUERY,
                                        MARSHAL_MODE,
                                        BATCH_SIZE,
                                        SORT,
                                        LIMIT,
                                        InputPolicy.AUTO_REPLAY_NACKS))
                                .convert(MongoFields::checkedQuery),
                        (config, context) -> new MongoInput(config, context)),
                Component.processor(
                        "mongodb",
                        "Runs [an operation](../../guides/connectors.md#mongodb) for each message. `find-one` and `aggregate` replace the message with what they find.",
                        operations(OPERATION, MARSHAL_MODE),
                        (config, context) -> new MongoProcessor(config, context)),
                Component.output(
                        "mongodb",
                        "Writes each batch as [an ordered bulk write](../../guides/connectors.md#mongodb).",
                        operations(WRITE, MAX_IN_FLIGHT, BatchPolicy.FIELD),
                        (config, context) -> new MongoOutput(config)));
    }

    private static Type<Config> block(List<Field<?>> own) {
        List<Field<?>> fields = new ArrayList<>(List.of(URL, DATABASE, USERNAME, PASSWORD, APP_NAME));
        fields.addAll(own);
        fields.add(Field.unsupported("aws", "Use username and password."));
        return Type.block(fields);
    }

    private static Type<Config> operations(Field<MongoOperation> operation, Field<?>... own) {
        List<Field<?>> fields = new ArrayList<>(
                List.of(COLLECTION, operation, DOCUMENT_MAP, FILTER_MAP, HINT_MAP, UPSERT, WRITE_CONCERN));
        fields.addAll(List.of(own));
        fields.addAll(List.of(Field.tuning("max_retries"), Field.tuning("backoff")));
        return block(fields).convert(config -> checkedMaps(config, config.get(operation)));
    }

    private static Config checkedMaps(Config config, MongoOperation operation) {
        BiConsumer<Field<Optional<Mapping>>, Boolean> require = (map, wanted) -> {
            if (config.get(map).isPresent() != wanted) {
                throw new IllegalArgumentException(
                        operation.word() + (wanted ? " needs a " : " takes no ") + map.name());
            }
        };
        require.accept(DOCUMENT_MAP, operation.takesDocument);
        require.accept(FILTER_MAP, operation.takesFilter);
        if (!operation.takesFilter) {
            require.accept(HINT_MAP, false);
        }
        if (config.get(UPSERT) && !(operation.takesDocument && operation.takesFilter)) {
            throw new IllegalArgumentException(operation.word() + " takes no upsert");
        }
        return config;
    }

    private static Config checkedQuery(Config config) {
        if (config.get(READ).equals("aggregate") && (!config.get(SORT).isEmpty() || config.get(LIMIT) > 0)) {
            throw new IllegalArgumentException(
                    "sort and limit are for find; give an aggregate the stages $sort and $limit");
        }
        return config;
    }

    private static Secret url(Secret url) {
        if (!url.reveal().matches("mongodb(\\+srv)?://.+")) {
            throw new IllegalArgumentException("expected a URL that starts with mongodb:// or mongodb+srv://");
        }
        return url;
    }

    private static String acknowledgers(String w) {
        if (w.matches("0+|-\\d+")) {
            throw new IllegalArgumentException("with 0 the server would confirm nothing; use 1 or majority");
        }
        return w;
    }
}
