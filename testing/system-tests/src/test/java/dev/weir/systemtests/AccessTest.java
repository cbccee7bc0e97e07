package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.HttpCalls;
import dev.weir.harness.WeirProcess;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AccessTest extends AccessContract {
    @Override
    BrokerProcess prepare(Path directory) {
        return WeirProcess.serve(
                WeirProcess.fromClassPath().withVariable("WEIR_BOOTSTRAP_USER", "admin:" + PASSWORD),
                directory,
                "--set=enable_sasl=true");
    }

    @Override
    String securedAddress() {
        return broker.bootstrapServers();
    }

    private HttpResponse<String> get(String path, String login) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(URI.create(WeirProcess.httpUrl(broker) + path))
                .header("Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)))
                .build();
        return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
    }

    @Test
    void httpHasTheSameUsersAndShowsEachWhatItMayDescribe() throws Exception {
        broker.clients().as("admin", PASSWORD, "PLAIN").createTopic("payroll", 1, Map.of());
        broker.kill();
        broker.start();
        await().ignoreExceptions()
                .until(() ->
                        HttpCalls.get(WeirProcess.httpUrl(broker) + "/ready").statusCode() == 200);

        for (String path : List.of("/metrics", "/api/lag")) {
            assertThat(HttpCalls.get(WeirProcess.httpUrl(broker) + path)
                            .headers()
                            .firstValue("WWW-Authenticate"))
                    .isPresent();
            assertThat(get(path, "admin:wrong").statusCode()).isEqualTo(401);
            assertThat(get(path, "admin:" + PASSWORD).body()).contains("payroll");
            assertThat(get(path, "ada:" + PASSWORD))
                    .returns(200, HttpResponse::statusCode)
                    .matches(answer -> !answer.body().contains("payroll"));
        }
        assertThat(get("/metrics", "admin:" + PASSWORD).body()).contains("fsync");
        assertThat(get("/metrics", "ada:" + PASSWORD).body()).doesNotContain("fsync");
        assertThat(broker.log()).doesNotContain(PASSWORD);
    }
}
