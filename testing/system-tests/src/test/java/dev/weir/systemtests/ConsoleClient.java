package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Base64;
import java.util.Map;

/** The console's JSON API. {@code login} is NAME:PASSWORD, a token, or empty. */
public record ConsoleClient(String url, String login) {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final ObjectMapper JSON = new ObjectMapper();

    public ConsoleClient(String url) {
        this(url, "");
    }

    /** A query, which must succeed. */
    public JsonNode get(String path) throws Exception {
        return succeeded(send(path, null));
    }

    /** An action, which must succeed. */
    public JsonNode post(String path, Map<String, ?> body) throws Exception {
        return succeeded(send(path, body));
    }

    JsonNode confirm(JsonNode plan) throws Exception {
        return post("confirm", Map.of("plan", plan.get("plan")));
    }

    /** As "STATUS message". */
    String refusal(String path) throws Exception {
        return refusal(path, null);
    }

    String refusal(String path, Map<String, ?> body) throws Exception {
        HttpResponse<String> answer = send(path, body);
        return answer.statusCode() + " "
                + (answer.body().startsWith("{")
                        ? JSON.readTree(answer.body()).path("error").asText()
                        : answer.body());
    }

    private static JsonNode succeeded(HttpResponse<String> answer) throws IOException {
        assertThat(answer.statusCode()).as(answer.body()).isEqualTo(200);
        return JSON.readTree(answer.body());
    }

    private HttpResponse<String> send(String path, Map<String, ?> body) throws Exception {
        var request = HttpRequest.newBuilder(URI.create(url + "/api/" + path)).timeout(Topics.PATIENCE);
        if (!login.isEmpty() && !login.contains(":")) {
            request.header("Authorization", "Bearer " + login);
        } else if (!login.isEmpty()) {
            request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
        }
        if (body != null) {
            request.header("Content-Type", "application/json")
                    .POST(HttpRequest.BodyPublishers.ofString(JSON.writeValueAsString(body)));
        }
        return CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
    }
}
