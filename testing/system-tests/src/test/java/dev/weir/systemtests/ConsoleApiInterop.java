package dev.weir.systemtests;

import dev.weir.harness.ApacheKafka;
import dev.weir.harness.BrokerProcess;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** The console of {@code weir lag --http}, in front of Apache Kafka. */
class ConsoleApiInterop extends ConsoleContract {
    private BrokerProcess kafka;
    private RunningCommand exporter;

    @BeforeAll
    void start(@TempDir Path directory) throws Exception {
        kafka = ApacheKafka.prepare(directory);
        kafka.start();
        clients = kafka.clients();
        exporter = new CliFixture(kafka).start("lag --http 127.0.0.1:0 --console-access write");
        console = new ConsoleClient(exporter.awaitErr("http://\\S+"));
    }

    @AfterAll
    void stop() {
        try {
            if (exporter != null) {
                exporter.close();
            }
        } finally {
            if (kafka != null) {
                kafka.close();
            }
        }
    }
}
