package dev.weir.connectors.kinesis;

import static java.util.Objects.requireNonNullElse;

import dev.weir.connectors.aws.AwsClients;
import dev.weir.pipeline.api.Config;
import java.io.IOException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.dynamodb.DynamoDbClient;
import software.amazon.awssdk.services.dynamodb.model.AttributeDefinition;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.dynamodb.model.ConditionalCheckFailedException;
import software.amazon.awssdk.services.dynamodb.model.KeySchemaElement;
import software.amazon.awssdk.services.dynamodb.model.KeyType;
import software.amazon.awssdk.services.dynamodb.model.ResourceInUseException;
import software.amazon.awssdk.services.dynamodb.model.ResourceNotFoundException;
import software.amazon.awssdk.services.dynamodb.model.ReturnValue;
import software.amazon.awssdk.services.dynamodb.model.ScalarAttributeType;

/**
 * Leases and checkpoints in Benthos's layout, with four attributes more that Benthos ignores and removes. Every write
 * is conditional on who owns the row, and gives nothing if that has changed.
 */
final class LeaseTable {
    private static final String STREAM = "StreamID";
    private static final String SHARD = "ShardID";
    private static final String SEQUENCE = "SequenceNumber";
    private static final String OWNER = "ClientID";
    private static final String EXPIRY = "LeaseTimeout";
    private static final String BEYOND = "WeirAcknowledged";
    private static final String START = "WeirStart";
    private static final String WANTED_BY = "WeirWantedBy";
    private static final String FINISHED = "WeirFinished";

    private final DynamoDbClient dynamo;
    private final String table;

    LeaseTable(DynamoDbClient dynamo, String table) {
        this.dynamo = dynamo;
        this.table = table;
    }

    void createIfMissing(Config config) throws IOException {
        try {
            try {
                dynamo.describeTable(request -> request.tableName(table));
            } catch (ResourceNotFoundException missing) {
                dynamo.createTable(request -> {
                    request.tableName(table)
                            .billingMode(config.get(KinesisFields.BILLING))
                            .keySchema(key(STREAM, KeyType.HASH), key(SHARD, KeyType.RANGE))
                            .attributeDefinitions(text(STREAM), text(SHARD));
                    if (config.get(KinesisFields.BILLING).equals("PROVISIONED")) {
                        request.provisionedThroughput(
                                units -> units.readCapacityUnits((long) config.get(KinesisFields.READ_UNITS))
                                        .writeCapacityUnits((long) config.get(KinesisFields.WRITE_UNITS)));
                    }
                });
            }
        } catch (ResourceInUseException e) {
            // Another instance has just created it.
        } catch (SdkException e) {
            throw AwsClients.failure("create the DynamoDB table '" + table + "'", e);
        }
    }

    /** By shard. Where a shard has a row under its id and one under its number, the first is the later. */
    Map<String, ShardLease> read(String stream) throws IOException {
        try {
            return dynamo
                    .queryPaginator(request -> request.tableName(table)
                            .consistentRead(true)
                            .keyConditionExpression(STREAM + " = :stream")
                            .expressionAttributeValues(Map.of(":stream", AttributeValue.fromS(stream))))
                    .items()
                    .stream()
                    .map(LeaseTable::leaseOf)
                    .collect(Collectors.toMap(
                            ShardLease::shard,
                            lease -> lease,
                            (one, other) -> one.key().equals(one.shard()) ? one : other));
        } catch (SdkException e) {
            throw AwsClients.failure("read the DynamoDB table '" + table + "'", e);
        }
    }

    /** Succeeds only if the row is as it was seen, so not if its owner has renewed it since. */
    Optional<ShardLease> claim(
            String stream, ShardInfo shard, @Nullable ShardLease seen, String me, Instant expiry, long startMillis)
            throws IOException {
        Update update = new Update()
                .set(OWNER, me)
                .set(EXPIRY, expiry)
                .set(WANTED_BY, null)
                .set(FINISHED, null);
        if (seen != null && seen.predates(shard)) {
            update.set(START, 0).set(SEQUENCE, null).set(BEYOND, null);
        } else {
            update.set(START, seen == null ? startMillis : requireNonNullElse(seen.startMillis(), startMillis));
        }
        if (seen == null) {
            update.require(SHARD, null);
        } else {
            update.require(OWNER, seen.owner()).require(SEQUENCE, seen.mark().sequence());
            if (seen.owner() != null && seen.startMillis() != null) {
                update.require(EXPIRY, seen.expiry());
            }
        }
        return update.apply(stream, seen == null ? shard.id() : seen.key());
    }

    Optional<ShardLease> askFor(String stream, ShardLease seen, String me) throws IOException {
        return new Update()
                .set(WANTED_BY, me)
                .require(OWNER, seen.owner())
                .require(WANTED_BY, null)
                .apply(stream, seen.key());
    }

    Optional<ShardLease> renew(String stream, String key, String me, ShardLease.Mark mark, Instant expiry)
            throws IOException {
        return checkpoint(me, mark).set(EXPIRY, expiry).apply(stream, key);
    }

    /** Passes the shard to its {@code heir} until {@code expiry}, or leaves it free. */
    Optional<ShardLease> release(
            String stream, String key, String me, ShardLease.Mark mark, @Nullable String heir, Instant expiry)
            throws IOException {
        return checkpoint(me, mark)
                .set(OWNER, heir)
                .set(EXPIRY, heir == null ? null : expiry)
                .set(WANTED_BY, null)
                .apply(stream, key);
    }

    /** The row stays, since a closed shard without one could as well never have been started. */
    Optional<ShardLease> finish(String stream, String key, String me, ShardLease.Mark mark, String firstSequence)
            throws IOException {
        return checkpoint(me, mark)
                .set(FINISHED, firstSequence)
                .set(OWNER, null)
                .set(EXPIRY, null)
                .set(WANTED_BY, null)
                .apply(stream, key);
    }

    private Update checkpoint(String me, ShardLease.Mark mark) {
        return new Update()
                .require(OWNER, me)
                .set(SEQUENCE, mark.sequence())
                .set(BEYOND, mark.beyond().isEmpty() ? null : mark.beyond());
    }

    private static ShardLease leaseOf(Map<String, AttributeValue> item) {
        Function<String, Optional<String>> get = name ->
                Optional.ofNullable(item.get(name)).map(AttributeValue::s).filter(text -> !text.isEmpty());
        return new ShardLease(
                get.apply(SHARD).orElseThrow(),
                get.apply(OWNER).orElse(null),
                get.apply(EXPIRY)
                        .map(text -> OffsetDateTime.parse(text).toInstant())
                        .orElse(Instant.EPOCH),
                new ShardLease.Mark(
                        get.apply(SEQUENCE).orElse(null), get.apply(BEYOND).orElse("")),
                get.apply(START).map(Long::valueOf).orElse(null),
                get.apply(WANTED_BY).orElse(null),
                get.apply(FINISHED).orElse(null));
    }

    private static KeySchemaElement key(String name, KeyType type) {
        return KeySchemaElement.builder().attributeName(name).keyType(type).build();
    }

    private static AttributeDefinition text(String name) {
        return AttributeDefinition.builder()
                .attributeName(name)
                .attributeType(ScalarAttributeType.S)
                .build();
    }

    /** One conditional write. A value of null is an attribute that is not there. */
    private final class Update {
        private final List<String> assignments = new ArrayList<>();
        private final List<String> removals = new ArrayList<>();
        private final List<String> conditions = new ArrayList<>();
        private final Map<String, AttributeValue> values = new HashMap<>();

        Update set(String name, @Nullable Object value) {
            (value == null ? removals : assignments).add(value == null ? name : name + " = " + placeholder(value));
            return this;
        }

        Update require(String name, @Nullable Object value) {
            conditions.add(value == null ? "attribute_not_exists(" + name + ")" : name + " = " + placeholder(value));
            return this;
        }

        Optional<ShardLease> apply(String stream, String key) throws IOException {
            String expression = (assignments.isEmpty() ? "" : "SET " + String.join(", ", assignments))
                    + (removals.isEmpty() ? "" : " REMOVE " + String.join(", ", removals));
            try {
                return Optional.of(leaseOf(dynamo.updateItem(request -> request.tableName(table)
                                .key(Map.of(STREAM, AttributeValue.fromS(stream), SHARD, AttributeValue.fromS(key)))
                                .updateExpression(expression.strip())
                                .conditionExpression(String.join(" AND ", conditions))
                                .expressionAttributeValues(values)
                                .returnValues(ReturnValue.ALL_NEW))
                        .attributes()));
            } catch (ConditionalCheckFailedException e) {
                return Optional.empty();
            } catch (SdkException e) {
                throw AwsClients.failure("write to the DynamoDB table '" + table + "'", e);
            }
        }

        private String placeholder(Object value) {
            String name = ":v" + values.size();
            values.put(name, AttributeValue.fromS(value.toString()));
            return name;
        }
    }
}
