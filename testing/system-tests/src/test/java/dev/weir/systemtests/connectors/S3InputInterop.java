package dev.weir.systemtests.connectors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.harness.S3Server;
import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.Pipeline;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.S3Client;

class S3InputInterop extends InputContract {
    private static final String BUCKET = "samples";

    private static S3Server seaweed;
    private static S3Client s3;

    @BeforeAll
    static void startServer(@TempDir Path directory) throws Exception {
        seaweed = S3Server.start(directory);
        seaweed.createBucket(BUCKET);
        s3 = seaweed.client();
    }

    @AfterAll
    static void stopServer() {
        s3.close();
        seaweed.close();
    }

    @Override
    protected Source source() {
        return Source.FINITE;
    }

    @Override
    protected List<String> secrets() {
        return List.of(S3Server.SECRET_KEY);
    }

    @Override
    protected String input() {
        return input("scanner: {lines: {}}");
    }

    private String input(String fields) {
        return "aws_s3: {bucket: %s, prefix: %s/, endpoint: '%s', region: us-east-1, force_path_style_urls: true, credentials: {id: %s, secret: %s}, %s}"
                .formatted(BUCKET, name, seaweed.endpoint(), S3Server.ACCESS_KEY, S3Server.SECRET_KEY, fields);
    }

    @Override
    protected Optional<String> inputWithWrongSecret() {
        return Optional.of(input().replace(S3Server.SECRET_KEY, WRONG_SECRET));
    }

    @Override
    protected void feed(List<Sample> samples) {
        for (int from = 0; from < samples.size(); from += 500) {
            put(
                    "%05d".formatted(from),
                    samples.subList(from, Math.min(from + 500, samples.size())).stream()
                            .map(Sample::json)
                            .collect(Collectors.joining("\n")));
        }
    }

    /** After a start the server takes some time to find its volumes. */
    private void put(String key, String text) {
        await("the server takes an object", () -> {
            try {
                s3.putObject(
                        request -> request.bucket(BUCKET)
                                .key(name + "/" + key)
                                .contentType("text/x-test")
                                .metadata(Map.of("owner", "me", "s3_key", "forged")),
                        RequestBody.fromString(text));
                return true;
            } catch (SdkException notYet) {
                return false;
            }
        });
    }

    private List<String> keys() {
        return s3.listObjectsV2(request -> request.bucket(BUCKET).prefix(name + "/")).contents().stream()
                .map(object -> object.key().substring(name.length() + 1))
                .toList();
    }

    /** In place of the contract's case, whose samples would all have arrived before the server dies. */
    @Test
    void anObjectThatIsCutOffByAKilledServerIsReadAgainAndNotDeleted() throws Exception {
        feed(Sample.range(0, 500, LARGE_BYTES));
        sink.holds = n -> true;
        Pipeline pipeline = start("input: {%s}\npipeline: {%s}\noutput: {sink: {}}"
                .formatted(input("codec: lines, delete_objects: true"), SMALL_BUDGET));
        await("the output is slow", sink::isHolding);
        seaweed.kill();
        try {
            sink.acceptAll();
            await("it is not ready", () -> !pipeline.isReady());
        } finally {
            seaweed.restart();
        }
        awaitWritten(0, 500);
        assertThat(pipeline.awaitEnd()).isEmpty();
        assertThat(keys()).isEmpty();
    }

    @Test
    void eachObjectIsAMessageWithItsMetadata() throws Exception {
        put("a +%ü&.txt", "one\ntwo");
        try (ComponentTester tester = new ComponentTester()) {
            assertThat(tester.read(input("delete_objects: false")))
                    .singleElement()
                    .satisfies(batch -> {
                        assertThat(batch.get(0).text()).isEqualTo("one\ntwo");
                        assertThat(batch.get(0).metadata())
                                .containsAllEntriesOf(Map.of(
                                        "s3_key",
                                        name + "/a +%ü&.txt",
                                        "s3_bucket",
                                        BUCKET,
                                        "s3_content_type",
                                        "text/x-test",
                                        "owner",
                                        "me"))
                                .containsKeys("s3_last_modified", "s3_last_modified_unix");
                    });
        }
        assertThat(keys()).hasSize(1);
    }

    @Test
    void anObjectIsDeletedOnlyIfAllOfItIsWrittenAndItIsStillTheSame() throws Exception {
        put("failed", "{\"n\":0}\nnot json");
        put("replaced", "{\"n\":1}");
        put("written", "{\"n\":2}");
        sink.holds = n -> true;
        Pipeline pipeline = start(
                "input: {%s}\npipeline: {processors: [mapping: root = this]}\noutput: {sink: {batching: {count: 100}}}"
                        .formatted(input("codec: lines, delete_objects: true")));
        await("all are read", () -> sink.isHolding() && pipeline.count("input_received") >= 4);
        assertThat(keys()).hasSize(3);
        put("replaced", "{\"n\":3}");
        sink.acceptAll();
        assertThat(pipeline.awaitEnd()).isPresent();
        assertThat(keys()).containsExactly("failed", "replaced");
    }

    @Test
    void withoutABucketOrAQueueItDoesNotStart() {
        assertThatThrownBy(() -> start("input: {%s}".formatted(input().replace("bucket: " + BUCKET, "bucket: ''"))))
                .hasStackTraceContaining("needs either bucket or sqs.url");
    }

    @Test
    void anObjectThatDoesNotParseIsNamed() throws Exception {
        put("plain", "text");
        assertThat(start("input: {%s}\noutput: {sink: {}}".formatted(input("codec: gzip/lines")))
                        .awaitEnd())
                .hasValueSatisfying(failure -> assertThat(failure).contains("s3://" + BUCKET + "/" + name + "/plain"));
    }
}
