package dev.weir.connectors.redis;

import static java.util.Objects.requireNonNullElse;

import dev.weir.bloblang.Json;
import dev.weir.connectors.messaging.AckSender;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads streams as a member of a consumer group: first what it was given earlier and never acknowledged, and then what is new. */
final class RedisStreamsInput implements Input {
    static final Field<String> BODY_KEY =
            Field.withDefault("body_key", Type.string(), "body", "The field of an entry that holds the message.");

    private static final Field<List<String>> STREAMS =
            Field.required("streams", RedisFields.names(), "The streams to read.");
    private static final Field<Integer> LIMIT =
            Field.withDefault("limit", Type.integer(1), "10", "The most entries to ask for at once, from each stream.");
    private static final Field<String> CLIENT_ID = Field.withDefault(
            "client_id",
            Type.string(),
            "",
            "The consumer's name. Keep it through restarts, since unacknowledged entries return only to the same name.");
    private static final Field<String> GROUP =
            Field.withDefault("consumer_group", Type.string(), "", "The group, which is created if it is missing.");
    private static final Field<Boolean> CREATE_STREAMS =
            Field.withDefault("create_streams", Type.bool(), "true", "Create streams that are missing.");
    private static final Field<Boolean> FROM_OLDEST = Field.withDefault(
            "start_from_oldest", Type.bool(), "true", "Whether a new group starts at the oldest entry or at the end.");
    private static final Field<Duration> COMMIT_PERIOD = Field.withDefault(
            "commit_period", Type.duration(), "1s", "How long acknowledgements gather before they are sent.");
    private static final Field<Duration> TIMEOUT =
            Field.withDefault("timeout", Type.duration(), "1s", "How long one request waits for new entries.");

    static final Component COMPONENT = Component.input(
            "redis_streams",
            "Reads Redis streams in a consumer group, and acknowledges an entry once it is written. Metadata: `redis_stream`, which is the"
                    + " entry's id, and its other fields.",
            RedisFields.with(
                    STREAMS,
                    BODY_KEY,
                    LIMIT,
                    CLIENT_ID,
                    GROUP,
                    CREATE_STREAMS,
                    FROM_OLDEST,
                    COMMIT_PERIOD,
                    TIMEOUT,
                    InputPolicy.AUTO_REPLAY_NACKS),
            RedisStreamsInput::new);

    private static final int IDS_PER_COMMAND = 1000;

    private record EntryId(String stream, String id) {}

    private final Config config;
    private final Context context;
    private final List<String> streams;
    private final RedisServers servers;
    private final AckSender<EntryId> acks;

    /** What is pending up to here is in the pipeline, so a new connection does not read it again. */
    private final Map<String, String> lastIds = new HashMap<>();

    private boolean explainedMissingBody;

    private RedisStreamsInput(Config config, Context context) {
        this.config = config;
        this.context = context;
        this.streams = config.get(STREAMS).stream().distinct().toList();
        this.servers = new RedisServers(config, false);
        this.acks = AckSender.start(context, config.get(COMMIT_PERIOD), this::acknowledge);
    }

    @Override
    public InputPolicy policy() {
        return InputPolicy.DEFAULT.withReplayedNacks(config.get(InputPolicy.AUTO_REPLAY_NACKS));
    }

    @Override
    public void run(Intake intake) throws IOException, InterruptedException {
        for (String stream : streams) {
            createGroup(stream);
        }
        Set<String> withPending = new HashSet<>(streams);
        servers.hold(read(withPending), connection -> {
            connection.setSoTimeout(blockMillis() + RedisServers.TIMEOUT_MILLIS);
            while (!intake.isStopping()) {
                Object reply = connection.executeCommand(read(withPending).arguments());
                intake.connected();
                for (Object ofStream : reply instanceof List<?> all ? all : List.of()) {
                    String stream = Json.toText(((List<?>) ofStream).get(0));
                    List<?> entries = (List<?>) ((List<?>) ofStream).get(1);
                    if (entries.isEmpty()) {
                        withPending.remove(stream);
                    }
                    for (Object entry : entries) {
                        submit(intake, stream, (List<?>) entry);
                    }
                }
            }
            return withPending;
        });
    }

    @Override
    public void close() throws IOException {
        acks.close();
        servers.close();
    }

    private void createGroup(String stream) throws IOException {
        RedisCommand create = new RedisCommand("XGROUP", Json.toBytes(stream))
                .add("CREATE")
                .addKey()
                .add(config.get(GROUP))
                .add(config.get(FROM_OLDEST) ? "0" : "$");
        try {
            servers.call(config.get(CREATE_STREAMS) ? create.add("MKSTREAM") : create);
            lastIds.remove(stream);
        } catch (ConnectException e) {
            throw e;
        } catch (IOException e) {
            if (!String.valueOf(e.getMessage()).startsWith("BUSYGROUP")) {
                throw new IOException("cannot create the group '" + config.get(GROUP) + "' of the stream " + stream, e);
            }
        }
    }

    /** Zero would wait for ever, and so hide a server that has gone silent. */
    private int blockMillis() {
        long millis = config.get(TIMEOUT).toMillis();
        return (int) (millis <= 0 || millis > 60_000 ? 60_000 : millis);
    }

    private RedisCommand read(Set<String> withPending) {
        RedisCommand read = new RedisCommand("XREADGROUP", Json.toBytes(streams.get(0)))
                .addAll(List.of(
                        "GROUP",
                        config.get(GROUP),
                        config.get(CLIENT_ID),
                        "COUNT",
                        config.get(LIMIT),
                        "BLOCK",
                        blockMillis(),
                        "STREAMS"))
                .addAll(streams);
        streams.forEach(stream -> read.add(withPending.contains(stream) ? lastIds.getOrDefault(stream, "0") : ">"));
        return read;
    }

    private void submit(Intake intake, String stream, List<?> entry) throws IOException, InterruptedException {
        String id = Json.toText(entry.get(0));
        if (entry.get(1) instanceof List<?> fields) {
            acks.submit(intake, messageOf(stream, id, fields), new EntryId(stream, id), 0);
        } else {
            context.logger()
                    .warn(
                            "The entry {} of {} was deleted before it was acknowledged, and cannot be read again",
                            id,
                            stream);
            servers.call(xack(stream, List.of(id)));
        }
        lastIds.put(stream, id);
    }

    private Message messageOf(String stream, String id, List<?> fields) {
        Map<String, Object> metadata = new LinkedHashMap<>();
        metadata.put("redis_stream", id);
        byte[] body = null;
        for (int i = 0; i < fields.size(); i += 2) {
            String name = Json.toText(fields.get(i));
            if (name.equals(config.get(BODY_KEY))) {
                body = (byte[]) fields.get(i + 1);
            } else {
                metadata.put(name, Json.toText(fields.get(i + 1)));
            }
        }
        if (body == null && !explainedMissingBody) {
            explainedMissingBody = true;
            context.logger()
                    .warn(
                            "The entry {} of {} has no field '{}', which body_key names. Such entries become empty messages, with their fields as metadata.",
                            id,
                            stream,
                            config.get(BODY_KEY));
        }
        return Message.of(requireNonNullElse(body, new byte[0]), metadata);
    }

    /** An entry that was refused stays pending, and returns at the next start. */
    private void acknowledge(List<AckSender.Outcome<EntryId>> outcomes) throws IOException {
        for (String stream : streams) {
            List<String> ids = outcomes.stream()
                    .filter(outcome ->
                            outcome.written() && outcome.receipt().stream().equals(stream))
                    .map(outcome -> outcome.receipt().id())
                    .toList();
            for (int from = 0; from < ids.size(); from += IDS_PER_COMMAND) {
                servers.call(xack(stream, ids.subList(from, Math.min(ids.size(), from + IDS_PER_COMMAND))));
            }
        }
    }

    private RedisCommand xack(String stream, List<String> ids) {
        return RedisCommand.on("XACK", stream).add(config.get(GROUP)).addAll(ids);
    }
}
