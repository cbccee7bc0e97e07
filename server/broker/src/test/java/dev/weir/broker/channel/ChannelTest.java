package dev.weir.broker.channel;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.testing.RawClient;
import dev.weir.broker.testing.TestBroker;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.apache.kafka.common.message.DescribeClusterRequestData;
import org.apache.kafka.common.message.DescribeClusterResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.protocol.types.RawTaggedField;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The admin channel as its page describes it, from bytes that are written out here. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ChannelTest {
    private static final int TAG = 22341;

    private TestBroker broker;
    private RawClient eve;

    @BeforeAll
    void start(@TempDir Path dataDir) {
        broker = TestBroker.start(dataDir, "enable_sasl=true", "bootstrap_user=admin:admin");
        broker.createUser("eve");
        broker.createTopic("t", 1);
        eve = broker.connectAs("eve");
    }

    @AfterAll
    void stop() {
        broker.close();
    }

    private static DescribeClusterRequestData carrying(int version, String call) {
        var request = new DescribeClusterRequestData();
        request.unknownTaggedFields().add(new RawTaggedField(TAG, ("\0" + (char) version + call).getBytes(UTF_8)));
        return request;
    }

    /** As "ERROR text". */
    private String ask(int version, String call) {
        var response = eve.call(carrying(version, call), 0, DescribeClusterResponseData.class);
        assertThat(response.brokers()).hasSize(1);
        assertThat(response.unknownTaggedFields())
                .extracting(RawTaggedField::tag)
                .containsExactly(TAG);
        ByteBuffer answer =
                ByteBuffer.wrap(response.unknownTaggedFields().get(0).data());
        return Errors.forCode(answer.getShort()) + " " + UTF_8.decode(answer);
    }

    @Test
    void aStockClientMeetsNothingOfIt() {
        assertThat(eve.call(new DescribeClusterRequestData(), 2, DescribeClusterResponseData.class)
                        .unknownTaggedFields())
                .isEmpty();
    }

    @Test
    void itCannotBeReachedWithoutLoggingIn() throws IOException {
        try (RawClient stranger = broker.connect()) {
            stranger.send(carrying(1, "lag {}"), 0);
            assertThat(stranger.isClosedByBroker()).isTrue();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            tier_sizes {"topic":"t","later":[1]}          | DESCRIBE TOPIC t                       | NONE {"partitions":[]}
            hidden_readers {"topic":"t","ranges":[]}      | DELETE TOPIC t                         | NONE {"unread":false}
            cluster_status {}                             | DESCRIBE_CONFIGS CLUSTER kafka-cluster | NONE {"nodes":[],"lanes":[],"problems":[]}
            plan_rebalance {}                             | DESCRIBE_CONFIGS CLUSTER kafka-cluster | INVALID_REQUEST This node runs alone
            change_cluster {"change":"add","argument":""} | ALTER_CONFIGS CLUSTER kafka-cluster    | INVALID_REQUEST This node runs alone
            plan_recovery {"lost":[2]}                    | ALTER_CONFIGS CLUSTER kafka-cluster    | INVALID_REQUEST This node runs alone
            recover {"lost":[2],"plan":"p"}               | ALTER_CONFIGS CLUSTER kafka-cluster    | INVALID_REQUEST This node runs alone
            """)
    void eachCallNeedsItsRight(String call, String right, String answer) {
        broker.setAcls(
                "ALLOW User:eve ALL TOPIC t", "ALLOW User:eve ALL CLUSTER kafka-cluster", "DENY User:eve " + right);
        assertThat(ask(1, call)).contains("_AUTHORIZATION_FAILED Not allowed");

        broker.setAcls("ALLOW User:eve " + right);
        assertThat(ask(1, call)).startsWith(answer);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            2 | lag {}                                       | UNSUPPORTED_VERSION | version 1
            1 | later {}                                     | UNSUPPORTED_VERSION | no such call
            1 | tier_sizes {}                                | INVALID_REQUEST     | 'topic' is missing
            1 | tier_sizes {"topic":5}                       | INVALID_REQUEST     | expected a string in 'topic'
            1 | tier_sizes {"topic":                         | INVALID_REQUEST     | end-of-input
            1 | hidden_readers {"topic":"t","ranges":[null]} | INVALID_REQUEST     | expected an object
            """)
    void aMistakeIsNamedAndTheConnectionGoesOn(int version, String call, String error, String words) {
        assertThat(ask(version, call)).startsWith(error).contains(words);
        assertThat(ask(1, "lag {}")).startsWith("NONE {\"groups\":[]");
    }

    @Test
    void aCallOverItsLimitIsRefusedUnread() {
        assertThat(ask(1, "lag {}" + " ".repeat(1 << 20)))
                .startsWith("INVALID_REQUEST")
                .endsWith("at most 1 MiB");
    }
}
