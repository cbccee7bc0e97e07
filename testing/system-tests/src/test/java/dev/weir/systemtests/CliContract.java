package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.admin.ClusterSession;
import dev.weir.admin.position.PartitionOffsets;
import dev.weir.harness.Clients;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What the client commands do on any Kafka-protocol cluster. */
abstract class CliContract extends SharedBroker {
    CliFixture cli;
    String topic;

    @BeforeEach
    void createTopic() throws Exception {
        cli = new CliFixture(broker);
        topic = uniqueName();
        broker.clients().createTopic(topic, 2, Map.of("retention.ms", "-1"));
    }

    /** Apache Kafka replies to a change before all its parts have heard of it. */
    static void eventually(Runnable check) {
        await().atMost(Topics.PATIENCE)
                .pollDelay(Duration.ZERO)
                .ignoreExceptions()
                .untilAsserted(check::run);
    }

    private void writeToFirstPartition(String lines) {
        cli.piping(lines).out("topic produce %s --partition 0", topic);
    }

    @Test
    void settingsAreChangedAndUnset() {
        cli.out("topic alter %s -c retention.bytes=5000000 --unset retention.ms", topic);

        eventually(() -> assertThat(cli.out("topic describe %s", topic))
                .containsPattern("\nretention.bytes +topic +5000000\n")
                .containsPattern("\nretention.ms +default "));
    }

    @Test
    void aMisspeltSettingIsNotTakenForUnset() {
        assertThat(cli.failure("topic alter %s --unset retention.mss", topic))
                .contains("has no setting 'retention.mss'");
    }

    @Test
    void offsetsOfATopicThatHasJustBeenDeletedAreNotWaitedFor() {
        List<TopicPartition> first = List.of(new TopicPartition(topic, 0));
        try (var session = new ClusterSession(Map.of("bootstrap.servers", broker.bootstrapServers()))) {
            eventually(() -> PartitionOffsets.of(session, first, IsolationLevel.READ_COMMITTED));
            cli.out("topic delete %s", topic);
            eventually(() -> assertThat(cli.out("topic list")).doesNotContain(topic));

            assertThatThrownBy(() -> PartitionOffsets.of(session, first, IsolationLevel.READ_COMMITTED))
                    .hasMessage("Topic '" + topic + "' does not exist");
        }
    }

    @Test
    void aRefusedSettingAddsNoPartitions() {
        assertThat(cli.failure("topic alter %s -p 3 -c retention.ms=soon", topic))
                .contains("retention.ms");
        assertThat(cli.out("topic list")).containsPattern(topic + " +2 ");
    }

    @Test
    void aTopicIsCreatedGrownAndDeleted() {
        assertThat(cli.out("topic create orders -p 3 -c retention.ms=1234 --format json"))
                .isEqualTo("[{\"topic\":\"orders\",\"partitions\":3,\"replicas\":1}]\n");
        assertThat(cli.failure("topic create orders")).contains("'orders' already exists");
        eventually(() -> assertThat(cli.out("topic describe orders")).containsPattern("\nretention.ms +topic +1234\n"));

        cli.out("topic alter orders -p 4");
        eventually(() -> assertThat(cli.out("topic list")).containsPattern("\norders +4 +1\n"));

        assertThat(cli.failure("topic delete orders missing")).contains("'missing' does not exist");
        cli.out("topic delete orders");
        eventually(() -> assertThat(cli.out("topic list")).doesNotContain("orders"));
    }

    @Test
    void refusalsNameTheirCause() {
        assertThat(cli.failure("topic create a/b")).contains("a/b");
        assertThat(cli.failure("topic create fine -c retention.mz=1")).contains("retention.mz");
        assertThat(cli.failure("topic consume missing")).contains("'missing' does not exist");
        assertThat(cli.failure("topic consume %s --from 1", topic)).contains("past the end");
        assertThat(cli.failure("topic produce %s --partition 2", topic)).contains("no partition 2");
        assertThat(cli.piping("x".repeat(2 << 20)).failure("topic produce %s", topic))
                .contains("Line 1", "Records written: 0");
        assertThat(cli.failure("group describe missing")).contains("'missing' does not exist");
        assertThat(cli.failure("group delete missing")).contains("does not exist");
    }

    @Test
    void aFileKeepsItsOrderInATopicWithManyPartitionsAndALimitBelowOneBatch() throws IOException {
        String wide = topic + "-wide";
        cli.out("topic create %s -p 40 -c max.message.bytes=20000", wide);

        cli.piping(Earthquakes.text()).out("topic produce %s --partition 39", wide);

        assertThat(cli.out("topic consume %s --until-end", wide)).isEqualTo(Earthquakes.text());
    }

    @Test
    void aFileComesBackByteForByte() throws IOException {
        assertThat(cli.piping(Earthquakes.text()).out("topic produce %s --partition 1 -z lz4", topic))
                .contains("1707");

        assertThat(cli.out("topic consume %s --until-end", topic)).isEqualTo(Earthquakes.text());
        assertThat(cli.out("topic consume %s --partitions 1 --from 1700 -n 2", topic)
                        .lines())
                .containsExactlyElementsOf(Earthquakes.lines().subList(1700, 1702));
    }

    @Test
    void keysTimestampsAndHeadersAreKept() {
        cli.piping("{\"k\":\"é\",\"t\":\"2020-01-01T00:00:00Z\"}")
                .out("topic produce %s --partition 1 --key-field k --timestamp-field t -H a=b=c", topic);

        assertThat(cli.out("topic consume %s -e --format json", topic)).isEqualTo("""
                {"topic":"%s","partition":1,"offset":0,"timestamp":1577836800000,"key":"é",\
                "value":"{\\"k\\":\\"é\\",\\"t\\":\\"2020-01-01T00:00:00Z\\"}","headers":[{"key":"a","value":"b=c"}]}
                """.formatted(topic));
    }

    @Test
    void binaryValuesSurviveJsonAndAreEscapedOnATerminal() throws Exception {
        try (var producer = broker.clients().producer(Map.of())) {
            producer.send(new ProducerRecord<>(topic, new byte[] {(byte) 0xff, 0x1b}))
                    .get();
        }

        assertThat(cli.out("topic consume %s -e --format json", topic))
                .contains("\"key\":null,\"value_base64\":\"/xs=\"");
        assertThat(cli.typing("").out("topic consume %s -e", topic)).endsWith("\\u001b\n");
    }

    @Test
    void csvRowsBecomeJsonObjectsAndABadOneIsNamed() {
        String csv = "id;name\r\n1;\"Anna\r\nSmith\"\r\n2\r\n3;Bo\r\n";
        String produce = "topic produce %s --input csv --key-field id --partition 0";
        String first = "{\"id\":\"1\",\"name\":\"Anna\\nSmith\"}";

        assertThat(cli.piping(csv).failure(produce, topic))
                .isEqualTo("weir: Line 4: the row has 1 fields, but the header has 2. Records written: 1\n");
        assertThat(cli.piping("Orders\nid;name\n1;Ann\n").run(produce, topic).err())
                .contains("a title or a comment");
        var continued = cli.piping(csv).run(produce + " --continue-on-error", topic);
        assertThat(continued.exitCode()).isEqualTo(1);
        assertThat(continued.err()).contains("Line 4 is left out", "Rows left out: 1");

        assertThat(cli.out("topic consume %s --until-end", topic).lines())
                .containsExactly(first, first, "{\"id\":\"3\",\"name\":\"Bo\"}");
    }

    @Test
    void aBadLineStopsTheWritingAndSaysHowFarItGot() {
        assertThat(cli.piping("{\"k\":1}\n\n{}\n{\"k\":3}\n").failure("topic produce %s --key-field k", topic))
                .isEqualTo("weir: Line 3: no string or number at field 'k'. Records written: 1\n");
        assertThat(cli.out("topic consume %s -e", topic)).isEqualTo("{\"k\":1}\n");
    }

    @Test
    void aGroupCommitsWhatWasPrintedAndCanBeMovedAndDeleted() {
        writeToFirstPartition("a\nb\nc\n");

        assertThat(cli.out("topic consume %s -g billing -n 2", topic)).isEqualTo("a\nb\n");
        assertThat(cli.out("group describe billing --format json"))
                .contains("\"partition\":0,\"committed_offset\":2,\"end_offset\":3,\"offset_lag\":1");
        assertThat(cli.out("group list")).containsPattern("\nbilling +empty +classic\n");

        cli.out("group seek billing --to start --dry-run");
        assertThat(cli.out("topic consume %s -g billing -e", topic)).isEqualTo("c\n");
        cli.out("group seek billing --to 1 --partitions 0");
        assertThat(cli.out("topic consume %s -g billing -e", topic)).isEqualTo("b\nc\n");

        cli.out("group delete billing");
        assertThat(cli.out("group list")).doesNotContain("billing");
    }

    @Test
    void aGroupWithMembersIsNeitherMovedNorDeleted() {
        writeToFirstPartition("a\n");
        Map<String, Object> config =
                Map.of(ConsumerConfig.GROUP_ID_CONFIG, "busy", ConsumerConfig.CLIENT_ID_CONFIG, "me\033[2J");
        try (var member = broker.clients().consumer(config)) {
            member.subscribe(List.of(topic));
            Topics.take(member, 1);

            assertThat(cli.out("group describe busy"))
                    .contains("state: stable", "me\\u001b[2J")
                    .doesNotContain("\033");
            assertThat(cli.failure("group seek busy --to end --topic %s", topic))
                    .contains("has a member");
            assertThat(cli.failure("group delete busy")).contains("has a member");
        }
    }

    @Test
    void trimDeletesOnlyOnceItIsToldTo() {
        writeToFirstPartition("a\nb\nc\n");

        assertThat(cli.out("topic trim %s --all --dry-run", topic)).containsPattern("\n0 +0 +3 +3 +3\n");
        assertThat(cli.run("topic trim %s --all", topic).exitCode()).isEqualTo(2);
        assertThat(cli.typing("").run("topic trim %s --all", topic).exitCode()).isEqualTo(1);
        assertThat(cli.failure("topic trim %s --offset 1 --yes", topic)).contains("past the end of " + topic + "-1");
        assertThat(cli.out("topic consume %s -e", topic)).isEqualTo("a\nb\nc\n");

        cli.typing("y").out("topic trim %s --offset 1 --partitions 0", topic);
        assertThat(cli.out("topic consume %s -e", topic)).isEqualTo("b\nc\n");
        cli.out("topic trim %s --all --yes", topic);
        assertThat(cli.out("topic consume %s -e", topic)).isEmpty();
    }

    @Test
    void trimBeforeATimeSparesNewerRecordsThatCameEarly() {
        cli.piping("{\"t\":10}\n{\"t\":90}\n{\"t\":20}\n")
                .out("topic produce %s --partition 0 --timestamp-field t", topic);
        cli.piping("{\"t\":30}\n").out("topic produce %s --partition 1 --timestamp-field t", topic);

        cli.out("topic trim %s --before 50 --yes", topic);

        assertThat(cli.out("topic consume %s -e", topic)).isEqualTo("{\"t\":90}\n{\"t\":20}\n");
    }

    @Test
    void trimOfACompactedTopicNamesThePolicy() throws Exception {
        broker.clients().createTopic("compacted", 2, Map.of("cleanup.policy", "compact"));

        assertThat(cli.failure("topic trim compacted --all --yes")).contains("only compacted", "cleanup.policy");
    }

    @Test
    void keysComeFromADelimiterAndATemplatePrintsThem() {
        cli.piping("a::1::2\n::no key\nb::\n").out("topic produce %s --partition 1 -K :: -H h=1 -H h=2", topic);

        assertThat(cli.out("topic consume %s -e -f %s", topic, "%p|%o|%k|%K|%v|%h|%%"))
                .isEqualTo("1|0|a|1|1::2|h=1,h=2|%\n1|1||-1|no key|h=1,h=2|%\n1|2|b|1||h=1,h=2|%\n");
        assertThat(cli.out("topic consume %s -n 1 --partitions 0-1 --template %s", topic, "%t\\t%s\\n"))
                .isEqualTo(topic + "\t1::2\n");
        assertThat(cli.piping("k\tv\nbare\n").failure("topic produce %s -K \\t", topic))
                .contains("Line 2: no '\\t' ends its key", "Records written: 1");
    }

    @Test
    void theLastRecordsOfEachPartitionAreCountedWithoutMarkersAndAbortedOnes() throws Exception {
        cli.piping("x\ny\nz\n").out("topic produce %s --partition 1", topic);
        try (var producer = new Clients(cli.brokers()).producer(Map.of("transactional.id", topic))) {
            producer.initTransactions();
            for (String value : List.of("a", "b", "aborted", "c", "aborted")) {
                producer.beginTransaction();
                producer.send(new ProducerRecord<>(topic, 0, null, value.getBytes(UTF_8)))
                        .get();
                if (value.equals("aborted")) {
                    producer.abortTransaction();
                } else {
                    producer.commitTransaction();
                }
            }
        }

        eventually(
                () -> assertThat(cli.out("topic consume %s --from -2 -e", topic).lines())
                        .containsExactlyInAnyOrder("b", "c", "y", "z"));
        assertThat(cli.out("topic consume %s --from -1 -e --partitions 0", topic))
                .isEqualTo("c\n");
        assertThat(cli.out("topic consume %s --from -4 -e", topic)).hasLineCount(6);
    }

    @Test
    void lsAndRmStandForListAndDelete() {
        assertThat(cli.out("topic ls")).contains(topic);
        cli.out("topic rm %s", topic);
        eventually(() -> assertThat(cli.out("topic ls")).doesNotContain(topic));
    }
}
