package dev.weir.oauth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TokenEndpointTest {
    private static final String SECRET = "s3 cret&:é";

    private final List<String> requests = new CopyOnWriteArrayList<>();
    private HttpServer server;

    /** The function is given a request's Authorization header and its body, and gives a status and a body. */
    private TokenEndpoint answering(UnaryOperator<String> provider) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", call -> {
            try (call) {
                String request = call.getRequestHeaders().getFirst("Authorization") + " "
                        + new String(call.getRequestBody().readAllBytes(), UTF_8);
                requests.add(request);
                String answer = provider.apply(request);
                call.getResponseHeaders().add("Location", "/elsewhere");
                call.sendResponseHeaders(Integer.parseInt(answer.substring(0, 3)), 0);
                call.getResponseBody().write(answer.substring(4).getBytes(UTF_8));
            }
        });
        server.start();
        return new TokenEndpoint(
                "http://127.0.0.1:" + server.getAddress().getPort() + "/token?key=hidden",
                "shop",
                SECRET,
                List.of("read", "write"),
                Map.of("audience", List.of("a&b", "c")));
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void theSecretGoesInAHeaderOrElseInTheForm() throws IOException {
        TokenEndpoint endpoint = answering(request -> request.startsWith("Basic")
                ? "401 {\"error\": \"invalid_client\"}"
                : "200 {\"more\": {\"access_token\": \"no\"}, \"access_token\": \"abc\", \"expires_in\": \"3599\"}");

        assertThat(endpoint.request()).isEqualTo(new TokenEndpoint.Grant("abc", Duration.ofSeconds(3599)));
        String form = " grant_type=client_credentials&scope=read+write&audience=a%26b&audience=c";
        assertThat(requests)
                .containsExactly(
                        "Basic " + Base64.getEncoder().encodeToString("shop:s3+cret%26%3A%C3%A9".getBytes(UTF_8))
                                + form,
                        "null" + form + "&client_id=shop&client_secret=s3+cret%26%3A%C3%A9");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "400 {\"error\": \"invalid_scope\", \"error_description\": \"no\\nwrite\"} | 400: invalid_scope: no write | 2",
                "401 {\"error\": \"wrong: " + SECRET + "\"} | 401: wrong: *** | 2",
                "200 <html>Sign in</html> | 200 | 1",
                "200 {\"access_token\": null} | 200 | 1",
                "307 moved | 307 | 1",
                "503 busy | 503 | 1"
            })
    void aFailureGivesTheProvidersReasonAndNoSecret(String answer, String ending, int attempts) throws IOException {
        assertThatThrownBy(answering(request -> answer)::request)
                .hasMessageEndingWith("/token gave no token, but status " + ending);
        assertThat(requests).hasSize(attempts);
    }
}
