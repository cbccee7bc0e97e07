package dev.weir.tier.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.utils.Md5Utils;

/** Answers that S3 and its imitators may give, and that a healthy server cannot be made to. */
class S3StoreTest {
    private static final Map<String, String> PROPERTIES =
            Map.of("aws.accessKeyId", "test", "aws.secretAccessKey", "test", "aws.disableEc2Metadata", "true");

    private final Queue<Answer> answers = new ConcurrentLinkedQueue<>();
    private HttpServer server;
    private ObjectStore store;

    private record Answer(int status, String body) {}

    @BeforeEach
    void start() throws IOException {
        PROPERTIES.forEach(System::setProperty);
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::answer);
        server.start();
        store = S3Store.open(
                "bucket", Optional.of("http://127.0.0.1:" + server.getAddress().getPort()), Optional.of("us-east-1"));
    }

    @AfterEach
    void stop() {
        store.close();
        server.stop(0);
        PROPERTIES.keySet().forEach(System::clearProperty);
    }

    /** Like many services, it knows no other checksum than Content-MD5. */
    private void answer(HttpExchange exchange) throws IOException {
        String md5 = Md5Utils.md5AsBase64(exchange.getRequestBody());
        Answer answer = md5.equals(exchange.getRequestHeaders().getFirst("Content-MD5"))
                ? answers.remove()
                : new Answer(400, "<Error><Code>MissingContentMD5</Code></Error>");
        byte[] body = answer.body().getBytes(UTF_8);
        exchange.sendResponseHeaders(answer.status(), body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }

    @Test
    void aDeleteCarriesItsMd5AndOutlastsThrottling() throws IOException {
        answers.add(new Answer(503, "<Error><Code>SlowDown</Code></Error>"));
        answers.add(new Answer(200, "<DeleteResult/>"));

        store.delete(List.of("old"));

        assertThat(answers).isEmpty();
    }

    @Test
    void aKeyThatIsRefusedFailsADeleteThatSucceededAsARequest() {
        answers.add(
                new Answer(200, "<DeleteResult><Error><Key>old</Key><Code>AccessDenied</Code></Error></DeleteResult>"));

        assertThatThrownBy(() -> store.delete(List.of("old")))
                .hasMessage("cannot delete s3://bucket/old: AccessDenied");
    }
}
