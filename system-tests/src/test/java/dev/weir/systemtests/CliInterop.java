package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.ApacheKafka;
import dev.weir.harness.BrokerProcess;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class CliInterop extends CliContract {
    @Override
    BrokerProcess prepare(Path directory) throws Exception {
        return ApacheKafka.prepare(directory);
    }

    @Test
    void settingsAreChangedAndUnset() {
        cli.out("topic alter %s -c retention.bytes=5000000 --unset retention.ms", topic);

        eventually(() -> assertThat(cli.out("topic describe %s", topic))
                .containsPattern("\nretention.bytes +topic +5000000\n")
                .containsPattern("\nretention.ms +default "));
    }
}
