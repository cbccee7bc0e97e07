package dev.weir.connectors.mongodb;

import com.mongodb.client.model.DeleteManyModel;
import com.mongodb.client.model.DeleteOneModel;
import com.mongodb.client.model.DeleteOptions;
import com.mongodb.client.model.InsertOneModel;
import com.mongodb.client.model.ReplaceOneModel;
import com.mongodb.client.model.ReplaceOptions;
import com.mongodb.client.model.UpdateOneModel;
import com.mongodb.client.model.UpdateOptions;
import com.mongodb.client.model.WriteModel;
import dev.weir.bloblang.Mapping;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.bson.BsonDocument;
import org.bson.RawBsonDocument;
import org.jspecify.annotations.Nullable;

/** What the maps make of one message. Each method throws {@link IllegalArgumentException} if that is of no use. */
record MongoMaps(Config config, List<Message> batch, int index) {
    String collection() {
        String name = config.get(MongoFields.COLLECTION).text(batch, index);
        if (name.isEmpty()) {
            throw new IllegalArgumentException("the name of the collection is empty");
        }
        return name;
    }

    BsonDocument filter() {
        Object filter = valueOf(MongoFields.FILTER_MAP);
        FilterGuard.check(filter, batch.get(index));
        return ExtendedJson.documentOf(MongoFields.FILTER_MAP, filter);
    }

    @Nullable
    BsonDocument hint() {
        Object keys = valueOf(MongoFields.HINT_MAP);
        return keys == null ? null : ExtendedJson.documentOf(MongoFields.HINT_MAP, keys);
    }

    List<BsonDocument> stages() {
        return ExtendedJson.stagesOf(MongoFields.DOCUMENT_MAP, valueOf(MongoFields.DOCUMENT_MAP));
    }

    WriteModel<RawBsonDocument> write(MongoOperation operation) {
        Object document = valueOf(MongoFields.DOCUMENT_MAP);
        boolean upsert = config.get(MongoFields.UPSERT);
        return switch (operation) {
            case INSERT_ONE -> new InsertOneModel<>(ExtendedJson.documentOf(MongoFields.DOCUMENT_MAP, document));
            case DELETE_ONE -> new DeleteOneModel<>(filter(), new DeleteOptions().hint(hint()));
            case DELETE_MANY -> new DeleteManyModel<>(filter(), new DeleteOptions().hint(hint()));
            case REPLACE_ONE ->
                new ReplaceOneModel<>(
                        filter(),
                        change(document, false),
                        new ReplaceOptions().upsert(upsert).hint(hint()));
            case UPDATE_ONE -> {
                UpdateOptions options = new UpdateOptions().upsert(upsert).hint(hint());
                yield ExtendedJson.isArray(document)
                        ? new UpdateOneModel<>(
                                filter(), ExtendedJson.stagesOf(MongoFields.DOCUMENT_MAP, document), options)
                        : new UpdateOneModel<>(filter(), change(document, true), options);
            }
            case FIND_ONE, AGGREGATE -> throw new IllegalStateException(operation.word() + " writes nothing");
        };
    }

    /** The driver checks this too, but only as it sends a whole batch, and does not say for which message. */
    private static RawBsonDocument change(@Nullable Object value, boolean hasOperators) {
        RawBsonDocument document = ExtendedJson.documentOf(MongoFields.DOCUMENT_MAP, value);
        Set<String> names = value instanceof Map<?, ?> fields
                ? fields.keySet().stream().map(String::valueOf).collect(Collectors.toSet())
                : document.keySet();
        if ((hasOperators && names.isEmpty())
                || names.stream().anyMatch(name -> name.startsWith("$") != hasOperators)) {
            throw new IllegalArgumentException(
                    hasOperators
                            ? "for update-one, document_map must give operators such as $set; replace-one takes a whole document"
                            : "for replace-one, document_map must give no operators; update-one takes those");
        }
        return document;
    }

    private @Nullable Object valueOf(Field<Optional<Mapping>> map) {
        return config.get(map).map(mapping -> mapping.query(batch, index)).orElse(null);
    }
}
