package dev.weir.systemtests.tier;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Program;
import dev.weir.systemtests.Topics;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class S3OwnershipInterop extends OwnershipContract {
    @Override
    StoreFixture start(Path parent) throws Exception {
        return new S3Fixture(parent);
    }

    /** {@code AdoptionTest} has the rest, on a directory. */
    @Test
    void aDrillAdoptsTheTopicsWhileTheOriginalGoesOn() throws Exception {
        BrokerProcess drill = node("drill");
        Program adopt = fixture.weir().with("storage", "adopt", "--data-dir", directory + "/drill/data");
        await().atMost(Topics.PATIENCE)
                .untilAsserted(
                        () -> assertThat(adopt.with("--dry-run").run().out()).containsPattern("history +0 +0 +300"));
        adopt.run().orThrow();

        drill.start();
        write(drill, HISTORY, 300, 500);
        awaitEvictionBelow(drill, 400);
        write(original, HISTORY, 400, 600);
        awaitEvictionBelow(original, 500);
        assertThat(Topics.read(drill.clients(), HISTORY)).isEqualTo(Topics.numbers(0, 500));
        assertThat(Topics.read(original.clients(), HISTORY)).isEqualTo(Topics.numbers(0, 600));
    }
}
