package dev.weir.connectors.schemas;

import static dev.weir.schemas.JsonForm.Option.LOGICAL_TYPES;
import static dev.weir.schemas.JsonForm.Option.RAW_UNIONS;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bloblang.Interpolation;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Type;
import dev.weir.schemas.InvalidSchema;
import dev.weir.schemas.JsonForm;
import dev.weir.schemas.client.RegisteredSchema;
import dev.weir.schemas.client.RegistryClient;
import dev.weir.schemas.client.RegistryFailure;
import dev.weir.schemas.client.RegistryRecords;
import dev.weir.schemas.client.SubjectVersion;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The processor {@code schema_registry_encode}. */
final class RegistryEncoder implements RegistryProcessor.Conversion {
    private static final int MAX_SUBJECTS = 1000;
    private static final int MAX_SUBJECT_BYTES = 1024;
    private static final long REFUSAL_NANOS = Duration.ofSeconds(1).toNanos();

    private static final Field<Interpolation> SUBJECT =
            Field.required("subject", Type.interpolation(), "The subject whose newest schema is used.");
    private static final Field<Duration> REFRESH_PERIOD = Field.withDefault(
            "refresh_period",
            Type.duration(),
            "10m",
            "How often to ask for a newer one. While the registry cannot be asked, the last is used.");
    private static final Field<Boolean> AVRO_RAW_JSON =
            Field.withDefault("avro_raw_json", Type.bool(), "false", "The older name of `avro.raw_json`.");
    private static final Field<Boolean> RAW = Field.withDefault(
            "raw_json",
            Type.bool(),
            "false",
            "Take a union as its value, with no object around it that names the type.");
    private static final Field<Boolean> LOGICAL = Field.withDefault(
            "preserve_logical_types",
            Type.bool(),
            "false",
            "Take decimals as numbers, dates and times in ISO 8601, and bytes in base64, as `schema_registry_decode` writes them with this field.");
    private static final Field<Config> AVRO = Field.withDefault(
            "avro",
            Type.block(RAW, LOGICAL, Field.unsupported("record_name", ""), Field.unsupported("namespace", "")),
            "{}",
            "How [JSON becomes Avro](../../guides/schemas.md#avro-as-json).");

    static final Component COMPONENT = Component.processor(
            "schema_registry_encode",
            "Turns JSON into a record in a [schema registry's](../../guides/schemas.md) wire format. With Protobuf it becomes the first message of the schema that it fits. A message that"
                    + " does not fit, or whose subject the registry does not have, goes on unchanged and flagged. While the registry cannot be asked, messages wait.",
            RegistryFields.with(
                    SUBJECT,
                    REFRESH_PERIOD,
                    AVRO_RAW_JSON,
                    AVRO,
                    Field.unsupported("schema_metadata", "Register the schema first."),
                    Field.unsupported("format", "Register the schema first."),
                    Field.tuning("normalize")),
            (config, context) -> new RegistryProcessor(
                    new RegistryEncoder(config, RegistryFields.clientOf(config, context)), context));

    /** The supplier throws if the registry has refused the subject. */
    private record Answer(Supplier<RegisteredSchema> schema, boolean isRefusal, long untilNanos) {}

    private final RegistryRecords records;
    private final Interpolation subject;
    private final long refreshNanos;
    private final Map<String, Answer> answers = new ConcurrentHashMap<>();

    private RegistryEncoder(Config config, RegistryClient client) {
        Set<JsonForm.Option> options = RegistryFields.chosen(config, Map.of(AVRO_RAW_JSON, RAW_UNIONS));
        options.addAll(RegistryFields.chosen(config.get(AVRO), Map.of(RAW, RAW_UNIONS, LOGICAL, LOGICAL_TYPES)));
        records = new RegistryRecords(client, new JsonForm(options));
        subject = config.get(SUBJECT);
        refreshNanos = config.get(REFRESH_PERIOD).toNanos();
    }

    @Override
    public Message convert(List<Message> batch, int index) {
        String name = subject.text(batch, index);
        if (name.isEmpty()) {
            throw new IllegalArgumentException("The subject is empty");
        }
        Answer answer = answers.get(name);
        if (answer == null || System.nanoTime() - answer.untilNanos() >= 0) {
            answer = ask(name, answer);
            if (answers.size() >= MAX_SUBJECTS) {
                answers.clear();
            }
            answers.put(name, answer);
        }
        Message message = batch.get(index);
        return message.withBytes(answer.schema().get().encode(message.bytes()));
    }

    private Answer ask(String name, @Nullable Answer last) {
        // A web server refuses these before the registry sees them, which would look like an outage that never ends.
        if (name.equals(".")
                || name.equals("..")
                || name.getBytes(UTF_8).length > MAX_SUBJECT_BYTES
                || name.chars().anyMatch(Character::isISOControl)) {
            throw new IllegalArgumentException(
                    "A subject cannot be '.' or '..', have a control character, or be longer than " + MAX_SUBJECT_BYTES
                            + " bytes");
        }
        try {
            RegisteredSchema newest = records.bySubject(name, SubjectVersion.LATEST);
            return new Answer(() -> newest, false, System.nanoTime() + refreshNanos);
        } catch (RegistryFailure | InvalidSchema failure) {
            if (!(failure instanceof RegistryFailure call && call.isRetriable())) {
                return new Answer(
                        () -> {
                            throw failure;
                        },
                        true,
                        System.nanoTime() + REFUSAL_NANOS);
            } else if (last == null || last.isRefusal()) {
                throw failure;
            }
            return new Answer(last.schema(), false, System.nanoTime() + refreshNanos);
        }
    }
}
