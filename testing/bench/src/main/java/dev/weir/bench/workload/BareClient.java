package dev.weir.bench.workload;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.MessageProperties;
import dev.weir.harness.MessagingServer;
import io.nats.client.ErrorListener;
import io.nats.client.Nats;
import io.nats.client.Options;
import io.nats.client.api.ConsumerConfiguration;
import io.nats.client.api.StreamConfiguration;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.eclipse.paho.client.mqttv3.MqttAsyncClient;
import org.eclipse.paho.client.mqttv3.MqttConnectOptions;
import org.eclipse.paho.client.mqttv3.persist.MemoryPersistence;
import redis.clients.jedis.BinaryJedisPubSub;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.StreamEntryID;
import redis.clients.jedis.params.XAddParams;
import redis.clients.jedis.params.XReadGroupParams;

/** A broker's own Java client, doing the work of one input and one output, with their confirmations and acknowledgements. */
public abstract class BareClient {
    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final int PREFETCH = 500;

    /** What is compared. A source that keeps no backlog is written to while it is read. */
    public enum Kind {
        NATS(false, 2_000_000),
        NATS_JETSTREAM(true, 200_000),
        MQTT(false, 80_000),
        AMQP(true, 80_000),
        REDIS_STREAMS(true, 300_000),
        REDIS_LIST(true, 80_000),
        REDIS_PUBSUB(false, 1_500_000),
        REDIS_HASH(true, 1_500_000);

        final boolean keepsBacklog;
        final int smallMessages;

        Kind(boolean keepsBacklog, int smallMessages) {
            this.keepsBacklog = keepsBacklog;
            this.smallMessages = smallMessages;
        }

        MessagingServer startServer() throws IOException, InterruptedException {
            return switch (this) {
                case NATS, NATS_JETSTREAM -> MessagingServer.nats();
                case MQTT -> MessagingServer.mosquitto();
                case AMQP -> MessagingServer.rabbitMq();
                default -> MessagingServer.redis("--appendonly", "no");
            };
        }

        /** Creates the stream or queue of this name. */
        BareClient connect(MessagingServer server, String name) throws Exception {
            return switch (this) {
                case NATS, NATS_JETSTREAM -> nats(server, name, keepsBacklog);
                case MQTT -> mqtt(server, name);
                case AMQP -> amqp(server, name);
                default -> redis(server, name, this);
            };
        }
    }

    /** The YAML of Weir's components for the same work. There is no input for a hash. */
    final Optional<String> input;

    final String output;
    final Deque<AutoCloseable> connections = new ArrayDeque<>();

    private BareClient(Optional<String> input, String output) {
        this.input = input;
        this.output = output;
    }

    /** Sends them all, and then waits for the server to confirm them. */
    abstract void write(byte[] payload, int count) throws Exception;

    /** Returns once it listens. */
    abstract void startReading(Consumer<byte[]> receiver, int count) throws Exception;

    void close() throws Exception {
        for (AutoCloseable connection : connections) {
            connection.close();
        }
    }

    private static BareClient nats(MessagingServer server, String name, boolean stored) throws Exception {
        Options options = Options.builder()
                .server(server.url("nats"))
                .errorListener(new ErrorListener() {})
                .build();
        var writer = Nats.connect(options);
        if (stored) {
            writer.jetStreamManagement()
                    .addStream(StreamConfiguration.builder()
                            .name(name)
                            .subjects(name)
                            .build());
        }
        String yaml = "%s: {urls: ['%s'], subject: %s}"
                .formatted(stored ? "nats_jetstream" : "nats", server.url("nats"), name);
        return new BareClient(Optional.of(yaml), yaml) {
            {
                connections.push(writer);
            }

            @Override
            void write(byte[] payload, int count) throws Exception {
                if (stored) {
                    var stream = writer.jetStream();
                    Stream.generate(() -> stream.publishAsync(name, payload))
                            .limit(count)
                            .toList()
                            .forEach(CompletableFuture::join);
                } else {
                    IntStream.range(0, count).forEach(unused -> writer.publish(name, payload));
                    writer.flush(PATIENCE);
                }
            }

            @Override
            void startReading(Consumer<byte[]> receiver, int count) throws Exception {
                var reader = Nats.connect(options);
                connections.push(reader);
                if (stored) {
                    connections.push(reader.getStreamContext(name)
                            .createOrUpdateConsumer(ConsumerConfiguration.builder()
                                    .durable("bare")
                                    .maxAckPending(1024)
                                    .build())
                            .consume(message -> {
                                receiver.accept(message.getData());
                                message.ack();
                            }));
                } else {
                    reader.createDispatcher(message -> receiver.accept(message.getData()))
                            .subscribe(name);
                    reader.flush(PATIENCE);
                }
            }
        };
    }

    private static BareClient mqtt(MessagingServer server, String name) throws Exception {
        Callable<MqttAsyncClient> connect = () -> {
            MqttAsyncClient client =
                    new MqttAsyncClient("tcp://127.0.0.1:" + server.port(), "", new MemoryPersistence());
            MqttConnectOptions options = new MqttConnectOptions();
            options.setUserName(MessagingServer.USER);
            options.setPassword(MessagingServer.PASSWORD.toCharArray());
            options.setMaxInflight(65_535);
            client.connect(options).waitForCompletion();
            return client;
        };
        MqttAsyncClient writer = connect.call();
        String yaml = "mqtt: {urls: ['" + server.url("tcp") + "'], %s}";
        return new BareClient(Optional.of(yaml.formatted("topics: [" + name + "]")), yaml.formatted("topic: " + name)) {
            {
                connections.push(() -> writer.disconnect(0).waitForCompletion());
            }

            @Override
            void write(byte[] payload, int count) throws Exception {
                for (int i = 1; i < count; i++) {
                    writer.publish(name, payload, 1, false);
                }
                writer.publish(name, payload, 1, false).waitForCompletion();
            }

            @Override
            void startReading(Consumer<byte[]> receiver, int count) throws Exception {
                MqttAsyncClient reader = connect.call();
                connections.push(() -> reader.disconnect(0).waitForCompletion());
                reader.subscribe(name, 1, (topic, message) -> receiver.accept(message.getPayload()))
                        .waitForCompletion();
            }
        };
    }

    private static BareClient amqp(MessagingServer server, String name) throws Exception {
        ConnectionFactory factory = new ConnectionFactory();
        factory.setUri(server.url("amqp"));
        Channel channel = factory.newConnection().createChannel();
        channel.confirmSelect();
        channel.queueDeclare(name, true, false, false, Map.of());
        String yaml = "amqp_0_9: {urls: ['" + server.url("amqp") + "'], %s}";
        return new BareClient(
                Optional.of(yaml.formatted("prefetch_count: " + PREFETCH + ", queue: " + name)),
                yaml.formatted("exchange: '', key: " + name)) {
            {
                connections.push(channel.getConnection());
                connections.push(() -> channel.queueDelete(name));
            }

            @Override
            void write(byte[] payload, int count) throws Exception {
                for (int i = 0; i < count; i++) {
                    channel.basicPublish("", name, true, MessageProperties.PERSISTENT_BASIC, payload);
                }
                channel.waitForConfirmsOrDie();
            }

            @Override
            void startReading(Consumer<byte[]> receiver, int count) throws IOException {
                channel.basicQos(PREFETCH);
                channel.basicConsume(
                        name,
                        false,
                        (tag, delivery) -> {
                            channel.basicAck(delivery.getEnvelope().getDeliveryTag(), false);
                            receiver.accept(delivery.getBody());
                        },
                        tag -> {});
            }
        };
    }

    private static BareClient redis(MessagingServer server, String name, Kind kind) {
        Jedis writer = new Jedis(URI.create(server.url("redis")));
        byte[] key = name.getBytes(UTF_8);
        byte[] body = "body".getBytes(UTF_8);
        Function<String, String> yaml = fields -> "%s: {url: '%s', %s}"
                .formatted(kind.name().toLowerCase(Locale.ROOT), server.url("redis"), fields.formatted(name));
        Map<Kind, String> inputs = Map.of(
                Kind.REDIS_STREAMS, "streams: [%s]", Kind.REDIS_LIST, "key: %s", Kind.REDIS_PUBSUB, "channels: [%s]");
        Map<Kind, String> outputs = Map.of(
                Kind.REDIS_STREAMS,
                "stream: %s",
                Kind.REDIS_LIST,
                "key: %s",
                Kind.REDIS_PUBSUB,
                "channel: %s",
                Kind.REDIS_HASH,
                "key: %s, fields: {body: '${! content() }'}");
        return new BareClient(
                Optional.ofNullable(inputs.get(kind)).map(yaml), yaml.apply(requireNonNull(outputs.get(kind)))) {
            {
                connections.push(writer);
                connections.push(writer::flushAll);
            }

            @Override
            void write(byte[] payload, int count) {
                try (var pipeline = writer.pipelined()) {
                    for (int i = 0; i < count; i++) {
                        switch (kind) {
                            case REDIS_STREAMS -> pipeline.xadd(key, XAddParams.xAddParams(), Map.of(body, payload));
                            case REDIS_LIST -> pipeline.rpush(key, payload);
                            case REDIS_PUBSUB -> pipeline.publish(key, payload);
                            default -> pipeline.hset(key, body, payload);
                        }
                    }
                }
            }

            @Override
            void startReading(Consumer<byte[]> receiver, int count) {
                new Thread(() -> {
                            try (Jedis reader = new Jedis(URI.create(server.url("redis")))) {
                                read(reader, receiver, count);
                            }
                        })
                        .start();
                while (kind == Kind.REDIS_PUBSUB && writer.pubsubChannels(name).isEmpty()) {
                    Thread.onSpinWait();
                }
            }

            private void read(Jedis reader, Consumer<byte[]> receiver, int count) {
                if (kind == Kind.REDIS_LIST) {
                    IntStream.range(0, count)
                            .forEach(unused ->
                                    receiver.accept(reader.blpop(1, key).get(1)));
                } else if (kind == Kind.REDIS_PUBSUB) {
                    reader.subscribe(
                            new BinaryJedisPubSub() {
                                private int left = count;

                                @Override
                                public void onMessage(byte[] channel, byte[] payload) {
                                    receiver.accept(payload);
                                    if (--left == 0) {
                                        unsubscribe();
                                    }
                                }
                            },
                            key);
                } else {
                    readStream(reader, receiver, count);
                }
            }

            /** Ten at a time, as the input does by default, and acknowledged by the thousand. */
            private void readStream(Jedis reader, Consumer<byte[]> receiver, int count) {
                reader.xgroupCreate(key, key, new byte[] {'0'}, false);
                var fresh = Map.of(key, StreamEntryID.XREADGROUP_UNDELIVERED_ENTRY);
                List<byte[]> ids = new ArrayList<>();
                for (int read = 1; read <= count; ) {
                    for (var entry : reader.xreadGroupBinary(
                                    key,
                                    key,
                                    XReadGroupParams.xReadGroupParams().count(10),
                                    fresh)
                            .get(0)
                            .getValue()) {
                        ids.add(entry.getID().toString().getBytes(UTF_8));
                        if (ids.size() == 1000 || read == count) {
                            reader.xack(key, key, ids.toArray(byte[][]::new));
                            ids.clear();
                        }
                        read++;
                        receiver.accept(entry.getFields().values().iterator().next());
                    }
                }
            }
        };
    }
}
