package dev.weir.systemtests.connectors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.MessagingServer;
import dev.weir.harness.Ports;
import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.JedisPubSub;
import redis.clients.jedis.StreamEntryID;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.params.XReadGroupParams;

class RedisInterop {
    private static MessagingServer server;

    @BeforeAll
    static void startServer() throws Exception {
        server = MessagingServer.redis();
    }

    @AfterAll
    static void stopServer() throws IOException {
        server.close();
    }

    /** Or each restart would read all that the earlier tests wrote. */
    @AfterEach
    void forget() {
        try (Jedis redis = connect(server)) {
            redis.flushAll();
            redis.configSet("appendonly", "no");
            redis.configSet("appendonly", "yes");
            ConnectorFixture.patiently()
                    .until(() -> redis.info("persistence")
                            .matches("(?s).*aof_rewrite_in_progress:0.*aof_rewrite_scheduled:0.*"));
        }
    }

    private static Jedis connect(MessagingServer to) {
        Jedis redis = new Jedis(Ports.LOOPBACK, to.port(), 60_000);
        redis.auth(MessagingServer.PASSWORD);
        return redis;
    }

    private static <T> T ask(Function<Jedis, T> question) {
        try (Jedis redis = connect(server)) {
            return question.apply(redis);
        }
    }

    private static void forEach(List<Sample> samples, BiConsumer<Jedis, String> command) {
        try (Jedis redis = connect(server)) {
            samples.forEach(sample -> command.accept(redis, sample.json()));
        }
    }

    private static String component(String kind, String fields) {
        return kind + ": {url: '" + server.url("redis") + "', " + fields + "}";
    }

    abstract static class In extends BrokerInputContract {
        @Override
        MessagingServer broker() {
            return server;
        }
    }

    abstract static class Out extends BrokerOutputContract {
        @Override
        MessagingServer broker() {
            return server;
        }

        /** A string, which no command for another type may write to. */
        String wrongType() {
            ask(redis -> redis.set("text", ""));
            return nameUnlessBad("text");
        }
    }

    @Nested
    class StreamsIn extends In {
        @Override
        protected Source source() {
            return Source.ACKNOWLEDGED;
        }

        @Override
        protected String input() {
            return component("redis_streams", "streams: [" + name + "], consumer_group: g, client_id: c");
        }

        @Override
        protected void feed(List<Sample> samples) {
            forEach(
                    samples,
                    (redis, json) -> redis.xadd(name, StreamEntryID.NEW_ENTRY, Map.of("body", json, "colour", "grün")));
        }

        @Test
        void fieldsBecomeMetadataAndWhatIsWrittenIsAcknowledgedWhileItRuns() throws Exception {
            startFed(Sample.range(0, 30), "");
            awaitWritten(0, 30);

            String firstId =
                    ask(redis -> redis.xrange(name, "-", "+", 1)).get(0).getID().toString();
            assertThat(sink.metadata.get(0)).isEqualTo(Map.of("redis_stream", firstId, "colour", "grün"));
            await(
                    "none is pending",
                    () -> ask(redis -> redis.xpending(name, "g")).getTotal() == 0);
        }

        @Test
        void anEntryWithoutABodyIsDeliveredAndOneThatWasDeletedIsPassed() {
            try (Jedis redis = connect(server)) {
                StreamEntryID deleted = redis.xadd(name, StreamEntryID.NEW_ENTRY, Map.of("n", "0"));
                redis.xgroupCreate(name, "g", new StreamEntryID(), false);
                redis.xreadGroup(
                        "g",
                        "c",
                        XReadGroupParams.xReadGroupParams(),
                        Map.of(name, StreamEntryID.XREADGROUP_UNDELIVERED_ENTRY));
                redis.xdel(name, deleted);
                redis.xadd(name, StreamEntryID.NEW_ENTRY, Map.of("n", "1"));
            }

            startReady(input(), "pipeline: {processors: [mapping: root.n = @n]}");

            await(
                    "none is pending",
                    () -> !sink.written.isEmpty()
                            && ask(redis -> redis.xpending(name, "g")).getTotal() == 0);
            assertThat(sink.written).containsExactly(1);
            assertThat(log()).contains("has no field 'body'", "was deleted before it was acknowledged");
        }
    }

    @Nested
    class ListIn extends In {
        @Override
        protected Source source() {
            return Source.CONSUMED;
        }

        @Override
        protected String input() {
            return component("redis_list", "key: " + name);
        }

        @Override
        protected void feed(List<Sample> samples) {
            forEach(samples, (redis, json) -> redis.rpush(name, json));
        }

        @Test
        void aStopThatCannotDrainPutsItsMessagesBackInTheirOrder() throws Exception {
            sink.holds = n -> true;
            Pipeline pipeline = startFed(Sample.range(0, 200), "shutdown_timeout: 300ms");
            await("the output is slow", sink::isHolding);

            pipeline.close();

            List<String> left = ask(redis -> redis.lrange(name, 0, -1));
            assertThat(left).map(Sample::numberIn).isEqualTo(Sample.numbers(0, 200));
        }
    }

    @Nested
    class PubSubIn extends In {
        @Override
        protected Source source() {
            return Source.BROADCAST;
        }

        @Override
        protected String input() {
            return component("redis_pubsub", "channels: [" + name + "]");
        }

        @Override
        protected void feed(List<Sample> samples) {
            forEach(samples, (redis, json) -> redis.publish(name, json));
        }

        @Test
        void aPatternAndItsChannelBecomeMetadata() {
            startReady(component("redis_pubsub", "channels: ['t*'], use_patterns: true"), "");
            feed(Sample.range(0, 1));
            awaitWritten(0, 1);

            assertThat(sink.metadata.get(0))
                    .isEqualTo(Map.of("redis_pubsub_channel", name, "redis_pubsub_pattern", "t*"));
        }
    }

    @Nested
    class StreamsOut extends Out {
        @Override
        protected Destination destination() {
            return Destination.SEQUENCE;
        }

        @Override
        protected String output() {
            return component("redis_streams", "stream: " + name);
        }

        @Override
        protected Optional<String> outputThatRefusesBadSamples() {
            return Optional.of(component("redis_streams", "stream: '" + wrongType() + "'"));
        }

        @Override
        protected List<Integer> read() {
            return ask(redis -> redis.xrange(name, "-", "+")).stream()
                    .map(entry -> Sample.numberIn(entry.getFields().get("body")))
                    .toList();
        }

        @Test
        void metadataBecomesFieldsAndNeverReplacesTheBody() {
            startOutput(
                    component(
                            "redis_streams",
                            "stream: " + name + ", id: '${! this.n }-1', metadata: {exclude_prefixes: [x]}"),
                    "processors: [mapping: 'meta = {\"body\": \"no\", \"count\": 3, \"xyz\": 1}']");
            send(Sample.range(7, 8));

            assertThat(ask(redis -> redis.xrange(name, "7-1", "7-1")).get(0).getFields())
                    .isEqualTo(Map.of("body", new Sample(7, 0).json(), "count", "3"));
        }
    }

    @Nested
    class ListOut extends Out {
        @Override
        protected Destination destination() {
            return Destination.SEQUENCE;
        }

        @Override
        protected String output() {
            return component("redis_list", "key: " + name);
        }

        @Override
        protected Optional<String> outputThatRefusesBadSamples() {
            return Optional.of(component("redis_list", "key: '" + wrongType() + "'"));
        }

        @Override
        protected List<Integer> read() {
            return ask(redis -> redis.lrange(name, 0, -1)).stream()
                    .map(Sample::numberIn)
                    .toList();
        }

        @Test
        void aServerThatIsFullTakesNoneOfABatchAndLaterAllOfItInOrder() {
            ask(redis -> redis.configSet("maxmemory", "1"));
            try {
                startOutput(component("redis_list", "key: " + name + ", batching: {count: 10}"), "ordering: partition");
                source.offer(Sample.range(0, 20));
                await("it says why", () -> log().contains("OOM"));
            } finally {
                ask(redis -> redis.configSet("maxmemory", "0"));
            }

            await("all are acknowledged", () -> source.acknowledged.size() == 20);
            assertThat(read()).isEqualTo(Sample.numbers(0, 20));
        }
    }

    @Nested
    class PubSubOut extends Out {
        private final Queue<Integer> heard = new ConcurrentLinkedQueue<>();

        @Override
        protected Destination destination() {
            return Destination.BROADCAST;
        }

        @Override
        protected String output() {
            return component("redis_pubsub", "channel: " + name);
        }

        /** It listens until the server is killed. */
        @Override
        protected void create() {
            heard.clear();
            JedisPubSub listener = new JedisPubSub() {
                @Override
                public void onMessage(String channel, String json) {
                    heard.add(Sample.numberIn(json));
                }
            };
            Thread thread = new Thread(() -> {
                try (Jedis redis = connect(server)) {
                    redis.subscribe(listener, name);
                } catch (JedisException killed) {
                    // That is how it ends.
                }
            });
            thread.setDaemon(true);
            thread.start();
            await("it listens", listener::isSubscribed);
        }

        @Override
        protected List<Integer> read() {
            return List.copyOf(heard);
        }
    }

    @Nested
    class HashOut extends Out {
        @Override
        protected Destination destination() {
            return Destination.SET;
        }

        @Override
        protected String output() {
            return component("redis_hash", "key: '" + name + "-${! this.n }', walk_json_object: true");
        }

        @Override
        protected Optional<String> outputThatRefusesBadSamples() {
            ask(redis -> redis.set("text", ""));
            return Optional.of(component(
                    "redis_hash",
                    "key: '${! if this.bad { \"text\" } else { \"" + name
                            + "-\" + this.n.string() } }', walk_json_object: true"));
        }

        @Override
        protected List<Integer> read() {
            return ask(redis -> redis.keys(name + "-*").stream()
                    .map(key -> Integer.valueOf(redis.hget(key, "n")))
                    .toList());
        }

        @Test
        void aKeysLastMessageWinsAndFieldsReplaceJsonWhichReplacesMetadata() {
            startOutput(
                    component(
                            "redis_hash",
                            "key: '${! this.key }', walk_metadata: true, walk_json_object: true, fields: {pad: '${! this.n }!'}"),
                    "partitioning: '${! this.key }', threads: 8, processors: [dawdle: {}, mutation: 'meta = {\"n\": 0, \"m\": \"é\"}', mutation: 'root.list = [1.5]']");
            send(Sample.range(0, 120));

            assertThat(RedisInterop.<Map<String, String>>ask(redis -> redis.hgetAll("k5")))
                    .isEqualTo(Map.of("n", "113", "key", "k5", "bad", "1", "pad", "113!", "m", "é", "list", "[1.5]"));
        }
    }

    @Nested
    class Commands extends ConnectorFixture {
        private Message process(String fields, String content) throws InterruptedException {
            try (ComponentTester tester = new ComponentTester()) {
                return tester.processor(component("redis", fields))
                        .process(List.of(Message.of(content)))
                        .get(0)
                        .get(0);
            }
        }

        private Message run(String command, String arguments) throws InterruptedException {
            return process("command: " + command + ", args_mapping: root = this", arguments);
        }

        @Test
        void theProcessorGivesEachKindOfReplyAsBenthosDoes() throws InterruptedException {
            assertThat(run("set", "[\"a\", \"two words\\r\\n\"]").text()).isEqualTo("\"OK\"");
            assertThat(run("get", "[\"a\"]").structured()).isEqualTo("two words\r\n");
            assertThat(run("hset", "[\"h\", \"f\", 19.90]").text()).isEqualTo("1");
            assertThat(run("hgetall", "[\"h\"]").text()).isEqualTo("{\"f\":\"19.90\"}");
            assertThat(run("hgetall", "[\"none\"]").text()).isEqualTo("{}");
            assertThat(run("smembers", "[\"none\"]").text()).isEqualTo("[]");
            assertThat(run("hmget", "[\"h\", \"f\", \"g\"]").text()).isEqualTo("[\"19.90\",null]");
            assertThat(run("zincrby", "[\"z\", 1.5, \"m\"]").text()).isEqualTo("1.5");
            assertThat(run("get", "[\"none\"]").error()).isEqualTo("redis: nil");
            assertThat(run("incr", "[\"h\"]").error()).contains("WRONGTYPE");
            assertThat(run("get", "{}").error()).contains("must give an array");
            assertThat(process("operator: incrby, key: n", "5").text()).isEqualTo("5");
            assertThat(process("operator: keys, key: 'n*'", "").text()).isEqualTo("[\"n\"]");
        }

        @Test
        void theCacheDedupesAcrossPipelinesInItsOwnDatabaseAndThroughARestart() throws Exception {
            String yaml = """
                    input: {generate: {count: %d, interval: '', mapping: 'root.n = counter() %% %d'}}
                    pipeline: {processors: [dedupe: {cache: seen, key: '${! this.n }'}]}
                    output: {sink: {}}
                    cache_resources: [{label: seen, redis: {url: '%s/3', prefix: 'p:', default_ttl: 1h, retries: {max_elapsed_time: 0s}}}]""";
            assertThat(start(yaml.formatted(20, 5, server.url("redis"))).awaitEnd())
                    .isEmpty();
            server.kill();
            Pipeline second;
            try {
                second = start(yaml.formatted(20, 8, server.url("redis")));
            } finally {
                server.restart();
            }

            assertThat(second.awaitEnd()).isEmpty();
            assertThat(sink.written).containsExactlyInAnyOrderElementsOf(Sample.numbers(0, 8));
            try (Jedis redis = connect(server)) {
                redis.select(3);
                assertThat(redis.ttl("p:4")).isBetween(3000L, 3600L);
            }
        }

        @Test
        void aSentinelLeadsToItsMaster() throws Exception {
            try (MessagingServer sentinel = MessagingServer.redisSentinel(server)) {
                copyThroughLists("kind: failover, master: main, url: '" + sentinel.url("redis") + "'");
            }
        }

        @Test
        void inAClusterEachKeyGoesToItsNodeAlsoAfterItsSlotHasMoved() throws Exception {
            int busPort = Ports.free();
            try (MessagingServer first =
                            MessagingServer.redis("--cluster-enabled", "yes", "--cluster-port", "" + busPort);
                    MessagingServer second =
                            MessagingServer.redis("--cluster-enabled", "yes", "--cluster-port", "" + Ports.free());
                    Jedis one = connect(first);
                    Jedis other = connect(second)) {
                one.clusterAddSlotsRange(0, 8191);
                other.clusterAddSlotsRange(8192, 16_383);
                other.sendCommand(
                        () -> "CLUSTER".getBytes(UTF_8), "MEET", Ports.LOOPBACK, "" + first.port(), "" + busPort);
                await(
                        "the cluster has formed",
                        () -> Stream.of(one, other)
                                .allMatch(node -> node.clusterInfo().contains("cluster_state:ok")));
                String cluster = "kind: cluster, url: '" + first.url("redis") + "'";

                copyThroughLists(cluster);

                try (ComponentTester tester = new ComponentTester()) {
                    Processor count = tester.processor(
                            "redis: {" + cluster + ", command: scard, args_mapping: 'root = [\"b\"]'}");
                    assertThat(count.process(List.of(Message.of("")))
                                    .get(0)
                                    .get(0)
                                    .text())
                            .isEqualTo("0");
                    Stream.of(other, one)
                            .forEach(node ->
                                    node.clusterSetSlotNode((int) one.clusterKeySlot("b"), other.clusterMyId()));
                    other.sadd("b", "member");
                    assertThat(count.process(List.of(Message.of("")))
                                    .get(0)
                                    .get(0)
                                    .text())
                            .isEqualTo("1");
                }
            }
        }

        /** In a cluster the lists {@code a} and {@code c} are in different halves of the slots. */
        private void copyThroughLists(String servers) throws InterruptedException {
            Pipeline writer = start("""
                    input: {generate: {count: 40, batch_size: 10, interval: '', mapping: 'root.n = counter() - 1'}}
                    output: {redis_list: {%s, key: '${! ["a", "c"].index(this.n %% 2) }'}}""".formatted(servers));
            assertThat(writer.awaitEnd()).isEmpty();
            Pipeline reader = start("""
                    input: {broker: {inputs: [redis_list: {%1$s, key: a}, redis_list: {%1$s, key: c}]}}
                    output: {sink: {}}""".formatted(servers));
            await("all are read", () -> sink.written.size() >= 40);
            reader.close();
            assertThat(sink.written).containsExactlyInAnyOrderElementsOf(Sample.numbers(0, 40));
        }
    }
}
