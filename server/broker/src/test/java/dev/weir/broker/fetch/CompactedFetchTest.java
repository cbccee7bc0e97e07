package dev.weir.broker.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.testing.Requests;
import dev.weir.log.compaction.CompactionPolicy;
import dev.weir.log.lane.Lane;
import dev.weir.log.transaction.TransactionDecision;
import dev.weir.nodesettings.FetchReadStrategy;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Fetches that are under way while compaction or a delete takes away what they read. */
class CompactedFetchTest {
    private static void startCompaction(FetchRig rig) {
        Lane lane = rig.laneOf(0);
        var policy = new CompactionPolicy(0, 1, 0, Long.MAX_VALUE, Long.MAX_VALUE);
        lane.loop().execute(() -> lane.replica().compact(topic -> Optional.of(policy), 1024));
    }

    @ParameterizedTest
    @EnumSource
    void aParkedFetchGivesUpAbortedRecordsThatAreNoLongerListed(FetchReadStrategy strategy) throws IOException {
        FetchRig rig = new FetchRig(1, 1, strategy, 10);
        rig.appendInTransaction(0, 7, 0, "aborted");
        rig.endTransaction(0, 7, TransactionDecision.ABORT);
        rig.send(0, "kept", result -> {});
        rig.simulation.advance(10);
        SimConnection client = rig.connect(0);
        FetchRequestData request = rig.requests()
                .fetch(Requests.at(0, 0))
                .setIsolationLevel(IsolationLevel.READ_COMMITTED.id())
                .setMinBytes(100_000)
                .setMaxWaitMs(55);
        assertThat(client.fetch(request)).isNull();
        rig.simulation.advance(52);

        startCompaction(rig);
        rig.simulation.advance(100);

        assertThat(rig.log(0).aborted().size()).isZero();
        // A worker that polls finds out too late to read again.
        assertThat(Requests.valuesOf(client.settled().get(0)))
                .isEqualTo(strategy == FetchReadStrategy.POLLING ? List.of() : List.of("ABORT", "kept"));
        client.close();
        rig.assertNothingIsHeld();
    }

    @ParameterizedTest
    @EnumSource
    void aParkedFetchGivesUpRecordsThatWereDeletedJustBeforeItsDeadline(FetchReadStrategy strategy) throws IOException {
        FetchRig rig = new FetchRig(1, 1, strategy, 10);
        rig.appendInTransaction(0, 7, 0, "aborted");
        rig.endTransaction(0, 7, TransactionDecision.ABORT);
        SimConnection client = rig.connect(0);
        FetchRequestData request = rig.requests()
                .fetch(Requests.at(0, 0))
                .setIsolationLevel(IsolationLevel.READ_COMMITTED.id())
                .setMinBytes(100_000)
                .setMaxWaitMs(55);
        assertThat(client.fetch(request)).isNull();
        rig.simulation.advance(52);

        rig.delete(0, 2, () -> {});
        rig.simulation.advance(100);

        assertThat(Requests.valuesOf(client.settled().get(0))).isEmpty();
        client.close();
        rig.assertNothingIsHeld();
    }

    @Test
    void aReadWhoseFileIsReplacedStartsAgain() throws IOException {
        for (int seed = 0; seed < 15; seed++) {
            FetchRig rig = new FetchRig(seed, 1, FetchReadStrategy.NON_POLLING, 10);
            for (int batch = 0; batch < 20; batch++) {
                rig.append(0, 700);
            }
            rig.send(0, "last", result -> {});
            rig.simulation.advance(10);
            SimConnection client = rig.connect(0);

            startCompaction(rig);
            client.start(
                    rig.requests().fetch(Requests.at(0, 0)).setMinBytes(100_000).setMaxWaitMs(50));
            rig.simulation.advance(100);

            PartitionData fetched = client.settled().get(0);
            assertThat(fetched.errorCode()).isZero();
            assertThat(Requests.valuesOf(fetched)).containsExactly("last");
            client.close();
            rig.assertNothingIsHeld();
        }
    }
}
