package dev.weir.embedded.junit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.embedded.Weir;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.extension.RegisterExtension;

class WeirExtensionTest {
    @RegisterExtension
    static final WeirExtension WEIR = new WeirExtension(node -> node.set("default_topic_partitions", "3"));

    private static int createOrders(Weir weir) throws Exception {
        try (Admin admin = Admin.create(Map.of("bootstrap.servers", weir.bootstrapServers()))) {
            return admin.createTopics(List.of(new NewTopic("orders", Optional.empty(), Optional.empty())))
                    .numPartitions("orders")
                    .get();
        }
    }

    @Nested
    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    class AskedForByATest {
        private final List<Weir> given = new ArrayList<>();

        @BeforeEach
        void remember(Weir weir) {
            given.add(weir);
        }

        @RepeatedTest(2)
        void eachParameterGetsAFreshBroker(Weir first, Weir second) throws Exception {
            assertThat(given).endsWith(first);
            assertThat(createOrders(first)).isEqualTo(3);
            assertThat(createOrders(second)).isEqualTo(3);
        }

        @AfterAll
        void allAreClosed() {
            assertThat(given)
                    .hasSize(2)
                    .allSatisfy(weir -> assertThatThrownBy(() -> {
                                URI address = URI.create("tcp://" + weir.bootstrapServers());
                                new Socket(InetAddress.getLoopbackAddress(), address.getPort()).close();
                            })
                            .isInstanceOf(ConnectException.class));
        }
    }

    @Nested
    @TestInstance(TestInstance.Lifecycle.PER_CLASS)
    class AskedForByTheClass {
        private Weir shared;

        @BeforeAll
        void remember(Weir weir) {
            shared = weir;
        }

        @RepeatedTest(2)
        void itsTestsShareIt(Weir weir) {
            assertThat(weir).isSameAs(shared);
        }
    }
}
