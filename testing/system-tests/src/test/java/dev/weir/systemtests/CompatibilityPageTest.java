package dev.weir.systemtests;

import dev.weir.embedded.Weir;
import java.io.IOException;
import java.util.stream.Collectors;
import org.apache.kafka.common.message.ApiVersionsResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.requests.ApiVersionsRequest;
import org.apache.kafka.common.requests.ApiVersionsResponse;
import org.junit.jupiter.api.Test;

class CompatibilityPageTest {
    private static String row(ApiVersionsResponseData.ApiVersion served) {
        return "| %d | %s | %d to %d |"
                .formatted(
                        served.apiKey(), ApiKeys.forId(served.apiKey()).name, served.minVersion(), served.maxVersion());
    }

    @Test
    void theTableIsWhatTheHandlersAdvertise() throws IOException {
        try (Weir weir = Weir.start()) {
            var answer = (ApiVersionsResponse)
                    new Wire(weir.bootstrapServers()).exchange(new ApiVersionsRequest.Builder().build((short) 0));
            String rows = answer.data().apiKeys().stream()
                    .map(CompatibilityPageTest::row)
                    .collect(Collectors.joining("\n"));

            GeneratedSection.assertCurrent(
                    "docs/reference/compatibility.md",
                    "APIs",
                    "| Key | API | Versions |\n|--:|---|---|\n" + rows + "\n");
        }
    }
}
