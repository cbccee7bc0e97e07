package dev.weir.connectors.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.connectors.aws.MockAws;
import dev.weir.connectors.metadata.CredentialMetadata;
import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import java.io.IOException;
import java.net.ConnectException;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The requests that {@code aws_s3} makes. */
class S3OutputTest {
    private static final String UPLOAD =
            "<InitiateMultipartUploadResult><UploadId>u</UploadId></InitiateMultipartUploadResult>";

    private final ComponentTester tester = new ComponentTester();
    private MockAws s3;

    @BeforeEach
    void serve() throws IOException {
        s3 = new MockAws(call -> call.method().equals("POST") ? UPLOAD : "");
    }

    @AfterEach
    void stop() {
        tester.close();
        s3.close();
    }

    private void write(String fields, Message... batch) throws Exception {
        Output output = tester.output(
                "aws_s3: {%s, force_path_style_urls: true, timeout: 1m, %s}".formatted(s3.fields(), fields));
        output.write(List.of(batch));
    }

    private static String md5(byte[] bytes) throws Exception {
        return Base64.getEncoder()
                .encodeToString(MessageDigest.getInstance("MD5").digest(bytes));
    }

    @Test
    void theBucketIsComputedForEachMessageAndStaysAName() throws Exception {
        String fields = "bucket: 'lake-${! content() }', path: p";
        tester.output("aws_s3: {%s, %s}".formatted(s3.fields(), fields)).connect();
        write(fields, Message.of("a"), Message.of("b"));

        assertThatThrownBy(() -> write(fields, Message.of("a/../other")))
                .hasStackTraceContaining("not the name or the ARN of a bucket");
        assertThat(s3.calls).extracting(MockAws.Call::target).containsExactly("/lake-a/p", "/lake-b/p");
    }

    @Test
    void aServerThatDoesNotAnswerIsALostConnection() {
        s3.close();

        assertThatThrownBy(() -> write("bucket: lake", Message.of("a"))).cause().isInstanceOf(ConnectException.class);
    }

    @Test
    void theDefaultPathHasARandomPart() throws Exception {
        write("bucket: lake", Message.of("a"));

        assertThat(s3.calls.get(0).target()).matches("/lake/1-\\d{19}-[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f-]{21}\\.txt");
    }

    @Test
    void everyObjectAndPartHasAChecksum() throws Exception {
        byte[] large = new byte[(8 << 20) + 1];
        large[8 << 20] = 7;

        write("bucket: lake", Message.of("small"), Message.of(large));

        assertThat(s3.calls)
                .filteredOn(call -> call.method().equals("PUT"))
                .extracting(call -> call.header("Content-MD5"))
                .containsExactly(md5("small".getBytes(UTF_8)), md5(new byte[8 << 20]), md5(new byte[] {7}));
    }

    @Test
    void aChosenChecksumIsSent() throws Exception {
        write("bucket: lake, checksum_algorithm: CRC32", Message.of("123456789"));

        MockAws.Call put = s3.calls.get(0);
        assertThat(put.header("x-amz-checksum-crc32") + put.body()).contains("y/Q5Jg==");
    }

    @Test
    void metadataKeepsItsBytesAndHasNoCredentials() throws Exception {
        Map<String, Object> metadata = new TreeMap<>(Map.of(
                "key",
                new byte[] {(byte) 0xc8},
                "city",
                "Zürich",
                "ID",
                "1",
                "id",
                "2",
                "Authorization",
                "S3CRET",
                "session",
                "S3CRET"));
        CredentialMetadata credentials = new CredentialMetadata(Map.of("Authorization", "S3CRET", "session", "S3CRET"));

        write("bucket: lake", credentials.mark(Message.of(new byte[0], metadata)));

        MockAws.Call put = s3.calls.get(0);
        assertThat(put.headers().keySet())
                .filteredOn(name -> name.startsWith("X-amz-meta-"))
                .hasSize(3);
        assertThat(Stream.of("key", "city", "id").map(name -> put.header("x-amz-meta-" + name)))
                .containsExactly("=?UNKNOWN-8BIT?B?yA==?=", "=?UTF-8?B?WsO8cmljaA==?=", "1,2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"path: 'a${! content() }'", "tags: {t: '${! content() }'}"})
    void aPathOrTagThatIsNotUtf8IsRefused(String field) {
        assertThatThrownBy(() -> write("bucket: lake, " + field, Message.of(new byte[] {(byte) 0xc8})))
                .hasStackTraceContaining("is not UTF-8");
        assertThat(s3.calls).isEmpty();
    }
}
