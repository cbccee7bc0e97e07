package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.embedded.Weir;
import dev.weir.harness.HttpCalls;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The console and the metrics agree on which pipelines are stuck. */
class StuckPipelinesTest {
    @Test
    void anOutputThatFailsIsShownWhetherOrNotRecordsWaitForIt(@TempDir Path directory) throws Exception {
        String once =
                "input: {generate: {interval: 1h, mapping: root = 1, auto_replay_nacks: %s}}\nshutdown_timeout: 100ms\noutput: %s";
        String broken = "{file: {path: '%s/below-a-file'}}".formatted(Files.createFile(directory.resolve("plain")));
        Files.writeString(directory.resolve("losing.yaml"), once.formatted(false, broken));
        Files.writeString(
                directory.resolve("rescued.yaml"), once.formatted(true, "{fallback: [" + broken + ", drop: {}]}"));
        Files.writeString(directory.resolve("refusing.yaml"), once.formatted(false, "{reject: unwanted}"));
        Files.writeString(directory.resolve("retrying.yaml"), once.formatted(true, "{reject: unwanted}"));
        try (Weir weir = Weir.builder()
                .http("127.0.0.1:0")
                .pipelines(directory)
                .set("shards", "1")
                .start()) {
            var console = new ConsoleClient(weir.httpUrl());

            await().atMost(Topics.PATIENCE).untilAsserted(() -> {
                assertThat(console.get("pipelines").at("/pipelines/rows"))
                        .allMatch(row -> row.at("/work/errors").asLong() > 0)
                        .extracting(row -> row.get("name").asText() + " "
                                + row.get("state").asText())
                        .containsExactly("losing stuck", "refusing running", "rescued running", "retrying stuck");
                assertThat(HttpCalls.get(weir.httpUrl() + "/metrics").body())
                        .contains(
                                "weir_pipeline_stuck{stream=\"losing\"} 1",
                                "weir_pipeline_stuck{stream=\"refusing\"} 0",
                                "weir_pipeline_stuck{stream=\"rescued\"} 0",
                                "weir_pipeline_stuck{stream=\"retrying\"} 1");
            });
        }
    }
}
