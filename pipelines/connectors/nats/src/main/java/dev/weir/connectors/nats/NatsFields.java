package dev.weir.connectors.nats;

import dev.weir.bloblang.Interpolation;
import dev.weir.connectors.messaging.ServerUrl;
import dev.weir.connectors.metadata.MetadataFilter;
import dev.weir.connectors.tls.TlsBlock;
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
import java.util.stream.Stream;

/** The fields of the NATS components, apart from their code, so that lint does not load the client. */
final class NatsFields {
    static final Field<List<ServerUrl>> URLS = Field.required(
            "urls",
            ServerUrl.listType("nats", Map.of("nats", 4222, "tcp", 4222, "tls", 4222)),
            "Tried in turn, such as `nats://user:password@host:4222`.");
    static final Field<Boolean> TLS_FIRST =
            Field.withDefault("tls_handshake_first", Type.bool(), "false", "Start TLS before the server's greeting.");
    static final Field<Optional<String>> NKEY_FILE =
            Field.optional("nkey_file", Type.string(), "A file with an NKey seed.");
    static final Field<Optional<Secret>> NKEY = Field.optional("nkey", Type.secret(), "An NKey seed.");
    static final Field<Optional<String>> CREDENTIALS_FILE =
            Field.optional("user_credentials_file", Type.string(), "A `.creds` file.");
    static final Field<Optional<Secret>> JWT = Field.optional("user_jwt", Type.secret(), "A user's JWT.");
    static final Field<Optional<Secret>> JWT_SEED =
            Field.optional("user_nkey_seed", Type.secret(), "The seed that goes with `user_jwt`.");
    static final Field<Optional<String>> USER = Field.optional("user", Type.string(), "A user's name.");
    static final Field<Optional<Secret>> PASSWORD = Field.optional("password", Type.secret(), "The user's password.");
    static final Field<Optional<Secret>> TOKEN = Field.optional("token", Type.secret(), "A token.");
    static final Field<Config> AUTH = Field.withDefault(
            "auth",
            Type.block(NKEY_FILE, NKEY, CREDENTIALS_FILE, JWT, JWT_SEED, USER, PASSWORD, TOKEN)
                    .convert(NatsFields::checkedAuth),
            "{}",
            "One way to log in, unless the URL has one.");

    static final Field<String> SUBJECT = Field.required(
            "subject", Type.string().convert(NatsFields::checkedSubject), "It may have wildcards, as in `orders.>`.");
    static final Field<Optional<String>> QUEUE =
            Field.optional("queue", Type.string(), "A group whose members share the messages.");
    static final Field<Boolean> SEND_ACK = Field.withDefault(
            "send_ack", Type.bool(), "true", "Answer a message that has a reply subject, once it is written.");
    static final Field<Optional<Duration>> NAK_DELAY = Field.optional(
            "nak_delay", Type.duration(), "The delay to ask for when answering that a message was refused.");
    static final Field<Integer> PREFETCH_COUNT = Field.withDefault(
            "prefetch_count",
            Type.integer(0),
            "524288",
            "Reading pauses while this many messages, or 1 MiB, wait for the pipeline.");

    static final Field<Optional<String>> FILTER = Field.optional(
            "subject",
            Type.string().convert(NatsFields::checkedSubject),
            "It may have wildcards. Without it, all of `stream` is read.");
    static final Field<Optional<String>> STREAM =
            Field.optional("stream", Type.string(), "By default, the one that stores `subject`.");
    static final Field<Optional<String>> DURABLE =
            Field.optional("durable", Type.string(), "The name of a consumer that keeps its place through restarts.");
    static final Field<Boolean> BIND =
            Field.withDefault("bind", Type.bool(), "false", "Use only a consumer that exists, and create none.");
    static final Field<Boolean> CREATE_STREAM =
            Field.withDefault("create_stream", Type.bool(), "false", "Create `stream` if it is missing.");
    static final Field<String> DELIVER = Field.withDefault(
            "deliver", Type.choice("all", "last", "last_per_subject", "new"), "all", "Where a new consumer starts.");
    static final Field<Duration> ACK_WAIT = Field.withDefault(
            "ack_wait",
            Type.durationOrEmpty(),
            "30s",
            "For a new consumer: how long after a crash its messages are delivered again.");
    static final Field<Integer> MAX_ACK_PENDING = Field.withDefault(
            "max_ack_pending",
            Type.integer(-1),
            "1024",
            "For a new consumer: how many messages may be unacknowledged. With a `system_window` the default is -1, which is no limit.");

    static final Field<Interpolation> TARGET = Field.required(
            "subject",
            Type.interpolation().convert(subject -> {
                var unused = subject.constant().map(NatsFields::checkedSubject);
                return subject;
            }),
            "The subject to publish to.");
    static final Field<Map<String, Interpolation>> HEADERS =
            Field.withDefault("headers", Type.mapOf(Type.interpolation()), "{}", "Headers to add. They must be ASCII.");
    static final Field<Optional<MetadataFilter>> METADATA = Field.withDefault(
            "metadata", MetadataFilter.INCLUDING, "{}", "The metadata to send as headers. By default none.");
    static final Field<Integer> MAX_IN_FLIGHT = OutputPolicy.maxInFlightField(1024);

    private NatsFields() {}

    static List<Component> components() {
        Field<Void> extract = Field.tuning("extract_tracing_map");
        Field<Void> link = Field.tuning("new_root_span_with_link");
        Field<Void> inject = Field.tuning("inject_tracing_map");
        return List.of(
                Component.input(
                        "nats",
                        "Subscribes to a NATS subject. Core NATS cannot deliver a message again, so what is published while the input is not"
                                + " connected is lost. Metadata: `nats_subject`, `nats_reply_subject` and the headers.",
                        with(
                                SUBJECT,
                                QUEUE,
                                SEND_ACK,
                                NAK_DELAY,
                                PREFETCH_COUNT,
                                InputPolicy.AUTO_REPLAY_NACKS,
                                extract,
                                link),
                        (config, context) -> NatsInput.of(config, context)),
                Component.input(
                        "nats_jetstream",
                        "Reads a JetStream consumer, and acknowledges a message once it is written. Metadata: `nats_subject`, `nats_sequence_stream`,"
                                + " `nats_sequence_consumer`, `nats_num_delivered`, `nats_num_pending`, `nats_domain`, `nats_consumer`,"
                                + " `nats_timestamp_unix_nano` and the headers.",
                        with(
                                        FILTER,
                                        STREAM,
                                        DURABLE,
                                        QUEUE,
                                        BIND,
                                        CREATE_STREAM,
                                        DELIVER,
                                        ACK_WAIT,
                                        MAX_ACK_PENDING,
                                        extract,
                                        link)
                                .convert(NatsFields::checkedConsumer),
                        (config, context) -> JetStreamInput.of(config, context)),
                Component.output(
                        "nats",
                        "Publishes to a NATS subject, and acknowledges once the server has the message. Only those who are subscribed at that moment get it.",
                        with(TARGET, HEADERS, METADATA, BatchPolicy.FIELD, Field.tuning("max_in_flight"), inject),
                        (config, context) -> NatsOutput.core(config, context)),
                Component.output(
                        "nats_jetstream",
                        "Publishes to a subject of a JetStream stream, and acknowledges once the stream has the message.",
                        with(TARGET, HEADERS, METADATA, BatchPolicy.FIELD, MAX_IN_FLIGHT, inject),
                        (config, context) -> NatsOutput.jetStream(config, context)));
    }

    private static Type<Config> with(Field<?>... own) {
        List<Field<?>> fields = new ArrayList<>(List.of(URLS));
        fields.addAll(List.of(own));
        fields.addAll(List.of(AUTH, TlsBlock.FIELD, TLS_FIRST, Field.tuning("max_reconnects")));
        return Type.block(fields);
    }

    static String checkedSubject(String subject) {
        if (subject.isEmpty()
                || subject.startsWith(".")
                || subject.endsWith(".")
                || subject.contains("..")
                || subject.chars().anyMatch(c -> c <= ' ')) {
            throw new IllegalArgumentException(
                    "the subject '" + subject + "' is empty, or has a space or an empty part");
        }
        return subject;
    }

    private static Config checkedAuth(Config auth) {
        if (auth.get(JWT).isPresent() != auth.get(JWT_SEED).isPresent()) {
            throw new IllegalArgumentException("user_jwt and user_nkey_seed go together");
        }
        long ways = Stream.of(
                        auth.get(NKEY_FILE),
                        auth.get(NKEY),
                        auth.get(CREDENTIALS_FILE),
                        auth.get(JWT),
                        auth.get(TOKEN),
                        auth.get(USER))
                .filter(Optional::isPresent)
                .count();
        if (ways > 1) {
            throw new IllegalArgumentException(
                    "set only one of nkey_file, nkey, user_credentials_file, user_jwt, token and user");
        }
        return auth;
    }

    private static Config checkedConsumer(Config config) {
        if (config.get(FILTER).isEmpty() && config.get(STREAM).isEmpty()) {
            throw new IllegalArgumentException("set subject or stream");
        } else if (config.get(CREATE_STREAM) && config.get(STREAM).isEmpty()) {
            throw new IllegalArgumentException("create_stream needs stream");
        }
        return config;
    }
}
