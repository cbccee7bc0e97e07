package dev.weir.systemtests.connectors;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.MessagingServer;
import dev.weir.harness.Program;
import dev.weir.harness.RestartableServer;
import dev.weir.harness.RunningProgram;
import dev.weir.pipeline.Pipeline;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.eclipse.paho.client.mqttv3.IMqttDeliveryToken;
import org.eclipse.paho.client.mqttv3.MqttAsyncClient;
import org.eclipse.paho.client.mqttv3.MqttConnectOptions;
import org.eclipse.paho.client.mqttv3.MqttException;
import org.eclipse.paho.client.mqttv3.persist.MemoryPersistence;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class MqttInterop {
    private static final long PATIENCE_MILLIS = 60_000;

    private static MessagingServer server;

    private final List<MqttAsyncClient> clients = new ArrayList<>();

    @BeforeAll
    static void startServer() throws Exception {
        server = MessagingServer.mosquitto();
    }

    @AfterAll
    static void stopServer() throws IOException {
        server.close();
    }

    @AfterEach
    void closeClients() throws MqttException {
        for (MqttAsyncClient client : clients) {
            client.disconnectForcibly(0, 0, false);
            client.close(true);
        }
    }

    private MqttAsyncClient connect(String id, boolean clean) throws MqttException {
        MqttAsyncClient client = new MqttAsyncClient("tcp://127.0.0.1:" + server.port(), id, new MemoryPersistence());
        MqttConnectOptions options = new MqttConnectOptions();
        options.setUserName(MessagingServer.USER);
        options.setPassword(MessagingServer.PASSWORD.toCharArray());
        options.setCleanSession(clean);
        options.setMaxInflight(10_000);
        client.connect(options).waitForCompletion(PATIENCE_MILLIS);
        synchronized (clients) {
            clients.add(client);
        }
        return client;
    }

    private static String component(String fields) {
        return "mqtt: {urls: ['tcp://127.0.0.1:%d'], user: %s, password: %s, %s}"
                .formatted(server.port(), MessagingServer.USER, MessagingServer.PASSWORD, fields);
    }

    abstract class In extends BrokerInputContract {
        private MqttAsyncClient publisher;

        @Override
        MessagingServer broker() {
            return server;
        }

        @Override
        protected void feed(List<Sample> samples) throws MqttException {
            if (publisher == null || !publisher.isConnected()) {
                publisher = connect("", true);
            }
            for (int i = 0; i < samples.size(); i++) {
                IMqttDeliveryToken token =
                        publisher.publish(name, samples.get(i).bytes(), 1, false);
                if (i % 32 == 0 || i == samples.size() - 1) {
                    token.waitForCompletion(PATIENCE_MILLIS);
                }
            }
        }
    }

    @Nested
    class CleanIn extends In {
        @Override
        protected Source source() {
            return Source.BROADCAST;
        }

        @Override
        protected String input() {
            return component("topics: [" + name + "]");
        }

        @Test
        void aRetainedMessageArrivesThroughAWildcardWithItsMetadata() throws MqttException {
            connect("", true)
                    .publish(name + "/küche", new Sample(0, 0).bytes(), 2, true)
                    .waitForCompletion(PATIENCE_MILLIS);
            startReady(component("topics: ['" + name + "/+'], qos: 2"), "");
            awaitWritten(0, 1);

            assertThat(sink.metadata.get(0))
                    .isEqualTo(Map.of(
                            "mqtt_topic",
                            name + "/küche",
                            "mqtt_qos",
                            2L,
                            "mqtt_retained",
                            true,
                            "mqtt_duplicate",
                            false,
                            "mqtt_message_id",
                            1L));
        }
    }

    @Nested
    class SessionIn extends In {
        @Override
        protected Source source() {
            return Source.ACKNOWLEDGED;
        }

        @Override
        protected void create() throws MqttException {
            MqttAsyncClient client = connect(name, false);
            client.subscribe(name, 1).waitForCompletion(PATIENCE_MILLIS);
            client.disconnect(0).waitForCompletion(PATIENCE_MILLIS);
        }

        @Override
        protected String input() {
            return component("topics: [" + name + "], client_id: " + name + ", clean_session: false");
        }

        /** Mosquitto keeps no journal, so it is told to save its sessions before it is killed. */
        @Override
        RestartableServer restartable() {
            return new RestartableServer() {
                @Override
                public RunningProgram program() {
                    return server.program();
                }

                @Override
                public void kill() throws IOException, InterruptedException {
                    Path saved = server.directory().resolve("mosquitto.db");
                    Files.deleteIfExists(saved);
                    Program.of("sh", "-c", "kill -USR1 " + program().pid())
                            .run()
                            .orThrow();
                    await("it has saved", () -> Files.exists(saved));
                    server.kill();
                }

                @Override
                public void restart() throws IOException, InterruptedException {
                    server.restart();
                }
            };
        }

        @Test
        void aBatchThatIsLargerThanTheServersWindowDoesNotHang() throws Exception {
            create();
            feed(Sample.range(0, 200));

            start("input: {" + input() + "}\noutput: {sink: {batching: {count: 1000}}}");

            awaitWritten(0, 190);
        }
    }

    @Nested
    class Out extends BrokerOutputContract {
        private final Queue<Integer> heard = new ConcurrentLinkedQueue<>();

        @Override
        MessagingServer broker() {
            return server;
        }

        @Override
        protected Destination destination() {
            return Destination.BROADCAST;
        }

        @Override
        protected void create() throws MqttException {
            heard.clear();
            connect("", true)
                    .subscribe(name, 1, (topic, message) -> heard.add(Sample.numberIn(message.getPayload())))
                    .waitForCompletion(PATIENCE_MILLIS);
        }

        @Override
        protected String output() {
            return component("topic: " + name);
        }

        @Override
        protected Optional<String> outputThatRefusesBadSamples() {
            return Optional.of(component("topic: '" + nameUnlessBad("a/+") + "'"));
        }

        @Override
        protected List<Integer> read() {
            return List.copyOf(heard);
        }

        @Test
        void eachQualityOfServiceDeliversAndOnlyWhatIsMarkedIsRetained() throws MqttException {
            create();
            for (int qos = 0; qos <= 2; qos++) {
                Pipeline pipeline = startOutput(
                        component("topic: " + name + ", qos: " + qos + ", retained_interpolated: '${! this.n == 42 }'"),
                        "");
                send(Sample.range(20 * qos, 20 * qos + 20));
                pipeline.close();
            }
            await("all have arrived", () -> heard.size() == 60);

            create();

            await("the retained one has arrived", () -> !heard.isEmpty());
            assertThat(heard).containsExactly(42);
        }
    }
}
