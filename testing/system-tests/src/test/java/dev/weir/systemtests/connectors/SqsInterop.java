package dev.weir.systemtests.connectors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.harness.RestartableServer;
import dev.weir.harness.S3Server;
import dev.weir.harness.SqsServer;
import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.PartialWriteException;
import dev.weir.systemtests.Aws;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.QueueAttributeName;

/** The contracts use FIFO queues, since no other has an order. ElasticMQ checks no secret, and restores messages as if their queue had no order. */
class SqsInterop {
    private static final String ACCESS =
            "region: us-east-1, credentials: {id: %s, secret: %s}".formatted(S3Server.ACCESS_KEY, S3Server.SECRET_KEY);

    private static SqsServer elasticMq;
    private static SqsClient sqs;

    @BeforeAll
    static void startServer(@TempDir Path directory) throws Exception {
        elasticMq = SqsServer.start(directory);
        sqs = Aws.client(SqsClient.builder(), elasticMq.endpoint());
    }

    @AfterAll
    static void stopServer() {
        sqs.close();
        elasticMq.close();
    }

    private static String urlOf(String queue) {
        return elasticMq.endpoint() + "/000000000000/" + queue;
    }

    private static String component(String queue, String fields) {
        return "aws_sqs: {url: '%s', endpoint: '%s', %s, %s}"
                .formatted(urlOf(queue), elasticMq.endpoint(), ACCESS, fields);
    }

    private static void createQueue(String queue) {
        sqs.createQueue(create -> create.queueName(queue)
                .attributesWithStrings(queue.endsWith(".fifo") ? Map.of("FifoQueue", "true") : Map.of()));
    }

    private static void sendTo(String queue, String body) {
        sqs.sendMessage(send -> send.queueUrl(urlOf(queue)).messageBody(body));
    }

    /** The messages that are waiting, and then those that are hidden. */
    private static List<String> countsOf(String queue) {
        Map<QueueAttributeName, String> attributes = sqs.getQueueAttributes(
                        get -> get.queueUrl(urlOf(queue)).attributeNames(QueueAttributeName.ALL))
                .attributes();
        return List.of(
                attributes.get(QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES),
                attributes.get(QueueAttributeName.APPROXIMATE_NUMBER_OF_MESSAGES_NOT_VISIBLE));
    }

    @Nested
    class In extends InputContract {
        @Override
        protected Source source() {
            return Source.ACKNOWLEDGED;
        }

        @Override
        protected Optional<RestartableServer> server() {
            return Optional.of(elasticMq);
        }

        @Override
        protected boolean serverKeepsOrderThroughRestart() {
            return false;
        }

        @Override
        protected List<String> secrets() {
            return List.of(S3Server.SECRET_KEY);
        }

        @Override
        protected void create() {
            createQueue(name + ".fifo");
        }

        @Override
        protected String input() {
            return component(name + ".fifo", "message_timeout: 15s");
        }

        @Override
        protected Optional<ToLongFunction<Pipeline>> samplesTaken() {
            return Optional.of(
                    pipeline -> Long.parseLong(countsOf(name + ".fifo").get(1)));
        }

        /**
         * One at a time, since ElasticMQ stores the entries of a request concurrently. The queue itself holds back a group, so
         * each sample of a flood has its own.
         */
        @Override
        protected void feed(List<Sample> samples) {
            for (Sample sample : samples) {
                sqs.sendMessage(send -> send.queueUrl(urlOf(name + ".fifo"))
                        .messageBody(sample.json())
                        .messageDeduplicationId("" + sample.n())
                        .messageGroupId(sample.padBytes() > 0 ? "" + sample.n() : "all"));
            }
        }
    }

    @Nested
    class Out extends OutputContract {
        private final List<Integer> received = new ArrayList<>();

        @Override
        protected Destination destination() {
            return Destination.SEQUENCE;
        }

        @Override
        protected Optional<RestartableServer> server() {
            return Optional.of(elasticMq);
        }

        @Override
        protected boolean serverKeepsOrderThroughRestart() {
            return false;
        }

        @Override
        protected List<String> secrets() {
            return List.of(S3Server.SECRET_KEY);
        }

        @Override
        protected void create() {
            createQueue(name + ".fifo");
        }

        @Override
        protected String output() {
            return component(
                    name + ".fifo", "message_group_id: '${! this.key }', message_deduplication_id: '${! this.n }'");
        }

        @Override
        protected Optional<String> outputThatRefusesBadSamples() {
            return Optional.of(output().replace("this.key", "if this.bad { \"no spaces\" } else { this.key }"));
        }

        @Override
        protected List<Integer> read() {
            String url = urlOf(name + ".fifo");
            for (int before = -1; before < received.size(); ) {
                before = received.size();
                for (var message : sqs.receiveMessage(receive ->
                                receive.queueUrl(url).maxNumberOfMessages(10).visibilityTimeout(600))
                        .messages()) {
                    received.add(Sample.numberIn(message.body()));
                    sqs.deleteMessage(delete -> delete.queueUrl(url).receiptHandle(message.receiptHandle()));
                }
            }
            return List.copyOf(received);
        }
    }

    @Nested
    class StandardQueue extends ConnectorFixture {
        @Test
        void metadataTravelsAsAttributesAndWhatSqsCannotHoldFailsAlone() throws Exception {
            createQueue(name);
            Map<String, Object> metadata = new HashMap<>(Map.of(
                    "a_text",
                    "é",
                    "b_bytes",
                    new byte[] {0, -1},
                    "c_empty",
                    "",
                    "no name",
                    "x",
                    "sqs_message_id",
                    "forged"));
            IntStream.range(0, 8).forEach(i -> metadata.put("z" + i, (long) i));
            try (ComponentTester tester = new ComponentTester()) {
                Output output = tester.output(component(name, "delay_seconds: '0'"));
                assertThatThrownBy(() -> output.write(List.of(
                                Message.of(""),
                                Message.of("{\"n\":1}").withMetadata(metadata),
                                Message.of(new byte[] {-1}),
                                Message.of("x".repeat(2 << 20)))))
                        .isInstanceOfSatisfying(
                                PartialWriteException.class,
                                partly -> assertThat(partly.failures()).containsOnlyKeys(0, 2, 3));
            }

            start("input: {%s}\noutput: {sink: {}}".formatted(component(name, "wait_time_seconds: 1")));
            await("it is written", () -> sink.written.contains(1));
            assertThat(sink.metadata.get(1))
                    .containsAllEntriesOf(Map.of(
                            "a_text",
                            "é",
                            "b_bytes",
                            new byte[] {0, -1},
                            "z6",
                            "6",
                            "sqs_approximate_receive_count",
                            "1"))
                    .containsKeys("sqs_message_id", "sqs_sent_timestamp")
                    .doesNotContainEntry("sqs_message_id", "forged")
                    .doesNotContainKeys("c_empty", "no name", "z7");
            await("it is deleted", () -> countsOf(name).equals(List.of("0", "0")));
        }

        @Test
        void aRefusedMessageGoesBackToTheQueueIfItIsNotReplayed() {
            createQueue(name);
            sendTo(name, "{\"n\":1}");
            AtomicInteger attempts = new AtomicInteger();
            sink.refuses = n -> attempts.incrementAndGet() == 1;
            start("input: {%s}\noutput: {sink: {}}"
                    .formatted(component(name, "auto_replay_nacks: false, message_timeout: 1h")));
            await("it is written", () -> sink.written.contains(1));
            assertThat(sink.metadata.get(1)).containsEntry("sqs_approximate_receive_count", "2");
        }

        @Test
        void aFullWindowSendsABatchThatCannotFill() {
            createQueue(name);
            Sample.range(0, 6).forEach(sample -> sendTo(name, sample.json()));
            start("input: {%s}\noutput: {sink: {batching: {count: 100, period: 1h}}}"
                    .formatted(component(name, "max_outstanding_messages: 3")));
            await("a window is written", () -> sink.written.size() >= 3);
        }

        @Test
        void aNotificationIsDeletedOnlyWhenAllOfItsObjectsAreWritten(@TempDir Path directory) throws Exception {
            createQueue(name);
            try (S3Server seaweed = S3Server.start(directory);
                    S3Client s3 = seaweed.client()) {
                seaweed.createBucket("samples");
                Map.of("a b+ü", "{\"n\":1}\n{\"n\":2}", "second", "{\"n\":3}")
                        .forEach((key, text) -> patiently()
                                .ignoreExceptionsInstanceOf(SdkException.class)
                                .until(() -> s3.putObject(
                                                put -> put.bucket("samples").key(key), RequestBody.fromString(text))
                                        != null));
                String record = "{\"s3\":{\"bucket\":{\"name\":\"samples\"},\"object\":{\"key\":\"%s\"}}}";
                String event = "{\"Records\":[" + record.formatted("a+b%2B%C3%BC") + "," + record.formatted("gone")
                        + "," + record.formatted("second") + "]}";
                sendTo(name, "{\"Message\":\"" + event.replace("\"", "\\\"") + "\"}");
                String yaml = """
                        input:
                          aws_s3: {endpoint: '%s', force_path_style_urls: true, codec: lines, delete_objects: true, %s,
                            sqs: {url: '%s', endpoint: '%s', envelope_path: Message}}
                        output: {sink: {}}""".formatted(seaweed.endpoint(), ACCESS, urlOf(name), elasticMq.endpoint());

                sink.holds = n -> n == 3;
                Pipeline first = start(yaml + "\nshutdown_timeout: 500ms");
                await("the last object is at the output", () -> sink.isHolding() && sink.written.size() == 2);
                assertThat(sink.metadata.get(1)).containsEntry("s3_key", "a b+ü");
                first.close();

                sink.acceptAll();
                sendTo(name, "{\"Message\":\"{\\\"Event\\\":\\\"s3:TestEvent\\\"}\"}");
                Pipeline second = start(yaml);
                await("the notification has come again", () -> sink.written.contains(3));
                await("the queue is empty", () -> countsOf(name).equals(List.of("0", "0")));
                await(
                        "the objects are deleted",
                        () -> s3.listObjectsV2(list -> list.bucket("samples"))
                                .contents()
                                .isEmpty());

                sendTo(name, "{\"Message\":\"{}\"}");
                await("it says what the message lacks", () -> log().contains("it has no key at key_path"));
                second.close();
                assertThat(countsOf(name)).containsExactlyInAnyOrder("0", "1");
            }
        }
    }
}
