package dev.weir.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.broker.testing.RawClient;
import dev.weir.broker.testing.Requests;
import dev.weir.broker.testing.TestBroker;
import dev.weir.log.sim.Batches;
import dev.weir.nodesettings.Endpoint;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.common.Uuid;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StartupTest {
    @TempDir
    Path directory;

    private BrokerConfig config(String dataDir, Endpoint listen) {
        return new BrokerConfig(directory.resolve(dataDir), listen, null, TestBroker.nodeSettings());
    }

    private static List<String> weirThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .map(Thread::getName)
                .filter(name -> name.startsWith("weir-"))
                .toList();
    }

    @Test
    void aFailedStartNamesItsCauseAndLeavesNothingBehind() throws IOException {
        Endpoint anyPort = new Endpoint("127.0.0.1", 0);
        Files.createFile(directory.resolve("file"));
        try (Broker running = Broker.start(config("first", anyPort))) {
            assertThatThrownBy(() -> Broker.start(config("second", running.listening())))
                    .isInstanceOf(StartupException.class)
                    .hasMessage("cannot listen on " + running.listening() + ": Address already in use");
            assertThatThrownBy(() -> Broker.start(config("first", anyPort)))
                    .hasMessageEndingWith("is locked by another running Weir");
            assertThatThrownBy(() -> Broker.start(config("file", anyPort)))
                    .hasMessageEndingWith("file is not a directory");
            Broker.start(config("second", anyPort)).close();
        }
        Awaitility.await().untilAsserted(() -> assertThat(weirThreads()).isEmpty());
    }

    @Test
    void aDirectoryOpensWithAnyNumberOfShards() {
        for (int shards : List.of(3, 1, 5)) {
            try (TestBroker broker = TestBroker.start(directory, "shards=" + shards)) {
                Requests topic = shards == 3
                        ? Requests.forNewTopic(broker, "events", 6)
                        : new Requests("events", Uuid.ZERO_UUID);
                RawClient client = broker.connect();
                for (int partition = 0; partition < 6; partition++) {
                    topic.send(client, partition, Batches.of(Integer.toString(shards)));
                    assertThat("315").startsWith(String.join("", Requests.valuesOf(topic.read(client, partition, 0))));
                    assertThat(Requests.valuesOf(topic.read(client, partition, 0)))
                            .endsWith(Integer.toString(shards));
                }
            }
        }
    }
}
