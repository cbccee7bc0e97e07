package dev.weir.systemtests;

import dev.weir.harness.BrokerProcess;
import java.nio.file.Path;
import java.util.UUID;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** One broker process for all the tests of a class. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class SharedBroker {
    static {
        // Several test JVMs share the cores, so ten seconds may buy a server only two.
        Awaitility.setDefaultTimeout(Topics.PATIENCE);
    }

    BrokerProcess broker;

    abstract BrokerProcess prepare(Path directory) throws Exception;

    @BeforeAll
    void startBroker(@TempDir Path directory) throws Exception {
        broker = prepare(directory);
        broker.start();
    }

    @AfterAll
    void killBroker() {
        if (broker != null) {
            broker.close();
        }
    }

    static String uniqueName() {
        return "t-" + UUID.randomUUID();
    }
}
