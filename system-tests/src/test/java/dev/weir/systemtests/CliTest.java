package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.WeirProcess;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class CliTest extends CliContract {
    @Override
    BrokerProcess prepare(Path directory) {
        return WeirProcess.serve(WeirProcess.fromClassPath(), directory);
    }

    @Test
    void changingSettingsIsRefusedBeforeAnyPartitionIsAdded() {
        assertThat(cli.failure("topic alter %s -p 3 -c retention.ms=5", topic)).contains("IncrementalAlterConfigs");
        assertThat(cli.out("topic list")).containsPattern(topic + " +2 ");
    }
}
