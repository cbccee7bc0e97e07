package dev.weir.broker.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.Broker;
import dev.weir.broker.BrokerConfig;
import dev.weir.log.archive.SegmentArchive;
import dev.weir.log.disk.Disk;
import dev.weir.log.disk.LocalDisk;
import dev.weir.nodesettings.Endpoint;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.nodesettings.SecuritySettings;
import dev.weir.settings.SettingAssignment;
import dev.weir.settings.SettingSource;
import dev.weir.settings.Settings;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.SaslAuthenticateRequestData;
import org.apache.kafka.common.message.SaslAuthenticateResponseData;
import org.apache.kafka.common.message.SaslHandshakeRequestData;
import org.apache.kafka.common.message.SaslHandshakeResponseData;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

/** A real broker on a loopback port and a temporary directory, with stock clients. Closing it closes them too. */
public final class TestBroker implements AutoCloseable {
    private final Path dataDir;
    private final Disk disk;
    private final SegmentArchive archive;
    private final Deque<AutoCloseable> clients = new ArrayDeque<>();
    private final Settings settings;
    private final AtomicReference<Instant> stoppedClock = new AtomicReference<>();
    private Broker broker;
    private Admin admin;

    private TestBroker(Path dataDir, Disk disk, SegmentArchive archive, Settings settings) {
        this.archive = archive;
        this.dataDir = dataDir;
        this.disk = disk;
        this.settings = settings;
        broker = Broker.start(
                new BrokerConfig(dataDir, new Endpoint("127.0.0.1", 0), null, settings, directory -> archive),
                disk,
                this::now);
    }

    /** Starts two shards unless the settings, given as {@code key=value}, say otherwise. */
    public static TestBroker start(Path dataDir, String... settings) {
        return start(dataDir, new LocalDisk(), settings);
    }

    public static TestBroker start(Path dataDir, Disk disk, String... settings) {
        return new TestBroker(dataDir, disk, null, nodeSettings(settings));
    }

    /** With this archive, which it tends every 10 ms. */
    public static TestBroker tiered(Path dataDir, SegmentArchive archive, String... settings) {
        Stream<String> tiering = Stream.of("cloud_storage_url=file://unused", "log_retention_check_interval_ms=10");
        return new TestBroker(
                dataDir,
                new LocalDisk(),
                archive,
                nodeSettings(Stream.concat(tiering, Stream.of(settings)).toArray(String[]::new)));
    }

    public static Settings nodeSettings(String... settings) {
        Map<String, String> values = new HashMap<>(Map.of("shards", "2"));
        values.putAll(pairs(settings));
        return NodeSettings.CATALOG.parse(values.entrySet().stream()
                .map(value -> new SettingAssignment(value.getKey(), value.getValue(), new SettingSource("test")))
                .toList());
    }

    private static Map<String, String> pairs(String... keysAndValues) {
        Map<String, String> pairs = new HashMap<>();
        for (String pair : keysAndValues) {
            pairs.put(pair.substring(0, pair.indexOf('=')), pair.substring(pair.indexOf('=') + 1));
        }
        return pairs;
    }

    /** Stops the broker and starts it again on the same port. Clients stay open and reconnect. */
    public void restart() {
        restart(() -> {});
    }

    public void restart(Runnable whileStopped) {
        Endpoint address = broker.listening();
        broker.close();
        whileStopped.run();
        broker =
                Broker.start(new BrokerConfig(dataDir, address, null, settings, directory -> archive), disk, this::now);
    }

    /** The broker's wall clock. */
    public Instant now() {
        return Objects.requireNonNullElseGet(stoppedClock.get(), Instant::now);
    }

    /** From now on the wall clock moves only when it is advanced. Timers and the monotonic clock run on. */
    public void stopClock() {
        stoppedClock.set(Instant.now());
    }

    public void advanceClock(Duration step) {
        stoppedClock.updateAndGet(now -> now.plus(step));
    }

    public Broker broker() {
        return broker;
    }

    public Path dataDir() {
        return dataDir;
    }

    public String bootstrapServers() {
        return broker.advertised().toString();
    }

    public Admin admin() {
        if (admin == null) {
            Admin created = Admin.create(clientConfig());
            clients.push(() -> created.close(Duration.ZERO));
            admin = created;
        }
        return admin;
    }

    public KafkaProducer<String, String> producer(String... config) {
        var producer = new KafkaProducer<>(clientConfig(config), new StringSerializer(), new StringSerializer());
        clients.push(() -> producer.close(Duration.ZERO));
        return producer;
    }

    /** Starts from the earliest offset and commits nothing by itself, unless the config says otherwise. */
    public KafkaConsumer<String, String> consumer(String... config) {
        Map<String, Object> values =
                clientConfig("auto.offset.reset=earliest", "enable.auto.commit=false", "fetch.max.wait.ms=100");
        values.putAll(pairs(config));
        var consumer = new KafkaConsumer<>(values, new StringDeserializer(), new StringDeserializer());
        clients.push(() -> consumer.close(CloseOptions.timeout(Duration.ZERO)));
        return consumer;
    }

    /** A connection for requests that no stock client would send. */
    public RawClient connect() {
        RawClient client = new RawClient(broker.listening());
        clients.push(client);
        return client;
    }

    /** Creates the user, whose password is its name. */
    public void createUser(String name) {
        var scheme = new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_256, 4096);
        get(admin().alterUserScramCredentials(List.of(new UserScramCredentialUpsertion(name, scheme, name)))
                .all());
    }

    public RawClient connectAs(String user) {
        RawClient client = connect();
        client.call(new SaslHandshakeRequestData().setMechanism("PLAIN"), 1, SaslHandshakeResponseData.class);
        var token = new SaslAuthenticateRequestData().setAuthBytes(("\0" + user + "\0" + user).getBytes(UTF_8));
        assertThat(client.call(token, 2, SaslAuthenticateResponseData.class).errorCode())
                .isZero();
        return client;
    }

    /** Changes settings of a resource. Each is {@code key=value}, or a key alone to remove its value. */
    public void alter(ConfigResource resource, String... changes) {
        List<AlterConfigOp> operations = Stream.of(changes)
                .map(change -> change.split("=", 2))
                .map(parts -> parts.length == 1
                        ? new AlterConfigOp(new ConfigEntry(parts[0], null), AlterConfigOp.OpType.DELETE)
                        : new AlterConfigOp(new ConfigEntry(parts[0], parts[1]), AlterConfigOp.OpType.SET))
                .toList();
        get(admin().incrementalAlterConfigs(Map.of(resource, operations)).all());
    }

    /** Replaces every ACL. Each is written as "ALLOW User:ada READ TOPIC orders", and a name ending in + is a prefix. */
    public void setAcls(String... rules) {
        get(admin().deleteAcls(List.of(AclBindingFilter.ANY)).all());
        get(admin().createAcls(Stream.of(rules)
                        .map(rule -> rule.split(" ", -1))
                        .map(word -> new AclBinding(
                                new ResourcePattern(
                                        ResourceType.valueOf(word[3]),
                                        word[4].replace("+", ""),
                                        word[4].endsWith("+") ? PatternType.PREFIXED : PatternType.LITERAL),
                                new AccessControlEntry(
                                        word[1],
                                        word.length > 5 ? word[5] : "*",
                                        AclOperation.valueOf(word[2]),
                                        AclPermissionType.valueOf(word[0]))))
                        .toList())
                .all());
    }

    /** With a bootstrap user, stock clients log in as that. */
    private Map<String, Object> clientConfig(String... config) {
        Map<String, Object> values = new HashMap<>(Map.of(
                "bootstrap.servers", bootstrapServers(), "reconnect.backoff.max.ms", 100, "retry.backoff.ms", 20));
        settings.get(SecuritySettings.BOOTSTRAP_USER)
                .ifPresent(login -> values.putAll(Map.of(
                        "security.protocol",
                        "SASL_PLAINTEXT",
                        "sasl.mechanism",
                        "PLAIN",
                        "sasl.jaas.config",
                        "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"%s\" password=\"%s\";"
                                .formatted((Object[]) login.split(":", 2)))));
        values.putAll(pairs(config));
        return values;
    }

    /** Returns the topic's id. The settings are given as {@code key=value}. */
    public Uuid createTopic(String name, int partitions, String... config) {
        NewTopic topic = new NewTopic(name, partitions, (short) 1).configs(pairs(config));
        return get(admin().createTopics(List.of(topic)).topicId(name));
    }

    /** Waits for the future, and rethrows its Kafka exception. */
    public static <T> T get(Future<T> future) {
        try {
            return future.get(60, TimeUnit.SECONDS);
        } catch (ExecutionException failure) {
            throw failure.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(failure);
        } catch (InterruptedException | java.util.concurrent.TimeoutException failure) {
            throw new IllegalStateException(failure);
        }
    }

    @Override
    public void close() {
        try {
            while (!clients.isEmpty()) {
                clients.pop().close();
            }
        } catch (Exception failure) {
            throw new IllegalStateException(failure);
        } finally {
            broker.close();
        }
    }
}
