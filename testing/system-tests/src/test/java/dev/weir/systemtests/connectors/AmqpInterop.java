package dev.weir.systemtests.connectors;

import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.GetResponse;
import com.rabbitmq.client.MessageProperties;
import com.rabbitmq.client.impl.LongStringHelper;
import dev.weir.harness.MessagingServer;
import dev.weir.pipeline.Pipeline;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class AmqpInterop {
    private static MessagingServer server;

    private Channel bare;

    @BeforeAll
    static void startServer() throws Exception {
        server = MessagingServer.rabbitMq();
    }

    @AfterAll
    static void stopServer() throws IOException {
        server.close();
    }

    @AfterEach
    void closeClient() {
        if (bare != null) {
            bare.getConnection().abort();
        }
    }

    private Channel rabbit() throws Exception {
        if (bare == null || !bare.isOpen()) {
            ConnectionFactory factory = new ConnectionFactory();
            factory.setUri(server.url("amqp"));
            factory.setAutomaticRecoveryEnabled(false);
            bare = factory.newConnection().createChannel();
            bare.confirmSelect();
        }
        return bare;
    }

    private void createQueue(String name, Map<String, Object> arguments) throws Exception {
        rabbit().queueDeclare(name, true, false, false, arguments);
    }

    /** Empties the queue. */
    private List<Integer> take(String queue) throws Exception {
        List<Integer> numbers = new ArrayList<>();
        for (GetResponse next = rabbit().basicGet(queue, true); next != null; next = rabbit().basicGet(queue, true)) {
            numbers.add(Sample.numberIn(next.getBody()));
        }
        return numbers;
    }

    private static String component(String fields) {
        return "amqp_0_9: {urls: ['" + server.url("amqp") + "/'], " + fields + "}";
    }

    @Nested
    class In extends BrokerInputContract {
        @Override
        MessagingServer broker() {
            return server;
        }

        @Override
        protected Source source() {
            return Source.ACKNOWLEDGED;
        }

        @Override
        protected void create() throws Exception {
            createQueue(name, Map.of());
        }

        @Override
        protected String input() {
            return component("queue: " + name + ", prefetch_count: 30");
        }

        @Override
        protected void feed(List<Sample> samples) throws Exception {
            for (Sample sample : samples) {
                rabbit().basicPublish("", name, MessageProperties.MINIMAL_PERSISTENT_BASIC, sample.bytes());
            }
            rabbit().waitForConfirmsOrDie(60_000);
        }

        @Test
        void aWindowIsNotCutShortByTheDefaultPrefetchCount() throws Exception {
            assertThatOneWindowTakes(200, component("queue: " + name));
        }

        @Test
        void aBatchThatIsLargerThanThePrefetchCountDoesNotHang() throws Exception {
            create();
            feed(Sample.range(0, 200));

            start("input: {" + component("queue: " + name) + "}\noutput: {sink: {batching: {count: 1000}}}");

            awaitWritten(0, 190);
        }

        @Test
        void itDeclaresAndBindsItsQueueAndMakesMetadataOfPropertiesAndHeaders() throws Exception {
            startReady(
                    component("queue: " + name
                            + ", consumer_tag: me, queue_declare: {enabled: true, arguments: {x-message-ttl: 600000}},"
                            + " bindings_declare: [{exchange: amq.topic, key: 'a.*'}]"),
                    "");
            Map<String, Object> headers = Map.of("x-trace", "grün", "table", Map.of("in-side", List.of(1, 2.50)));
            rabbit().basicPublish(
                            "amq.topic",
                            "a.b",
                            new AMQP.BasicProperties.Builder()
                                    .headers(headers)
                                    .messageId("m")
                                    .build(),
                            new Sample(0, 0).bytes());
            awaitWritten(0, 1);

            assertThat(sink.metadata.get(0))
                    .isEqualTo(Map.of(
                            "x_trace",
                            "grün",
                            "table_in_side_0",
                            "1",
                            "table_in_side_1",
                            "2.5",
                            "amqp_message_id",
                            "m",
                            "amqp_priority",
                            "0",
                            "amqp_consumer_tag",
                            "me",
                            "amqp_delivery_tag",
                            "1",
                            "amqp_redelivered",
                            "false",
                            "amqp_exchange",
                            "amq.topic",
                            "amqp_routing_key",
                            "a.b"));
        }

        @Test
        void aRefusalThatMatchesIsDeadLetteredAndWhatAStopLeavesUnwrittenIsNot() throws Exception {
            createQueue(name + "-dead", Map.of());
            createQueue(name, Map.of("x-dead-letter-exchange", "", "x-dead-letter-routing-key", name + "-dead"));
            sink.refuses = n -> n == 3;
            Pipeline pipeline = startReady(inputWith("nack_reject_patterns: ['.*']"), "shutdown_timeout: 300ms");
            feed(Sample.range(0, 5));
            await("it is dead-lettered", () -> sink.written.size() == 4 && rabbit().messageCount(name + "-dead") == 1);
            awaitSteady(() -> pipeline.status().unacknowledged());
            sink.holds = n -> true;
            feed(Sample.range(5, 6));
            await("the output is slow", sink::isHolding);

            pipeline.close();

            await("it is back", () -> rabbit().messageCount(name) == 1);
            assertThat(take(name)).containsExactly(5);
            assertThat(take(name + "-dead")).containsExactly(3);
        }

        @Test
        void aQueueThatIsDeletedIsReported() throws Exception {
            create();
            Pipeline pipeline = startReady(input(), "");

            rabbit().queueDelete(name);

            await("it says why", () -> log().contains("NOT_FOUND - no queue"));
            assertThat(pipeline.isReady()).isFalse();
        }
    }

    @Nested
    class Out extends BrokerOutputContract {
        private final List<Integer> taken = new ArrayList<>();

        @Override
        MessagingServer broker() {
            return server;
        }

        @Override
        protected Destination destination() {
            return Destination.SEQUENCE;
        }

        @Override
        protected void create() throws Exception {
            createQueue(name, Map.of());
        }

        @Override
        protected String output() {
            return component("exchange: '', key: " + name);
        }

        @Override
        protected Optional<String> outputThatRefusesBadSamples() {
            return Optional.of(component("exchange: '', key: '" + nameUnlessBad("no-such-queue") + "'"));
        }

        @Override
        protected List<Integer> read() throws Exception {
            taken.addAll(take(name));
            return taken;
        }

        @Test
        void aMissingExchangeClosesTheChannelAndFailsOnlyItsOwnMessages() throws Exception {
            create();
            String output = component(
                    "exchange: '${! if this.bad { \"missing\" } else { \"\" } }', batching: {count: 20}, key: " + name);
            startOutput("fallback: [" + output + ", sink: {}]", "");

            send(Sample.range(0, 20));

            assertThat(sink.written).containsExactlyInAnyOrder(3, 13);
            assertThat(sink.metadata.get(3).get("fallback_error")).asString().contains("no exchange 'missing'");
            assertThat(Set.copyOf(read())).hasSize(18);
        }

        @Test
        void whatAFullQueueRefusesIsSentAgainInOrder() throws Exception {
            createQueue(name, Map.of("x-max-length", 5, "x-overflow", "reject-publish"));
            startOutput(output(), "ordering: partition");
            source.offer(Sample.range(0, 20));
            await("it says why", () -> log().contains("the server refused the message"));

            await("all have arrived", () -> read().size() >= 20);
            assertThat(read()).isEqualTo(Sample.numbers(0, 20));
        }

        @Test
        void itDeclaresItsExchangeAndSendsPropertiesAndHeaders() throws Exception {
            create();
            Pipeline pipeline = startOutput(
                    component(
                            "exchange: " + name
                                    + ", exchange_declare: {enabled: true, type: topic}, key: 'a/${! this.key }', priority: 4, message_id: '${! this.n }'"),
                    "processors: [mapping: 'meta = {\"trace_id\": \"grün\", \"count\": 3}']");
            await("it is ready", pipeline::isReady);
            rabbit().queueBind(name, name, "a.k1");
            send(Sample.range(0, 2));

            AMQP.BasicProperties sent = rabbit().basicGet(name, true).getProps();
            assertThat(sent.getHeaders())
                    .isEqualTo(Map.of("trace-id", LongStringHelper.asLongString("grün"), "count", 3L));
            assertThat(List.of(sent.getMessageId(), sent.getPriority(), sent.getDeliveryMode(), sent.getContentType()))
                    .isEqualTo(List.of("1", 4, 2, "application/octet-stream"));
        }
    }
}
