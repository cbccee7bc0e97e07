package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Program;
import dev.weir.harness.WeirProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class PipelineProcessTest extends PipelineProcessContract {
    @Override
    BrokerProcess prepare(Path directory) {
        return WeirProcess.serve(WeirProcess.fromClassPath(), directory);
    }

    @Test
    void aReaderThatLeavesEndsTheRun() throws Exception {
        Path config = Files.writeString(
                directory.resolve("endless.yaml"),
                "input: {generate: {interval: 1ms, mapping: root = 1}}\nhttp: {enabled: false}\nshutdown_timeout: 1h");
        String[] weir = WeirProcess.fromClassPath()
                .with("run", "--log.level", "error", config.toString())
                .command()
                .toArray(String[]::new);

        assertThat(Program.of("bash", "-c", "set -o pipefail; \"$@\" | head -n 1", "-")
                        .with(weir)
                        .run()
                        .orThrow())
                .isEqualTo("1\n");
    }
}
