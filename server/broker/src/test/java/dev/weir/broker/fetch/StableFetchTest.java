package dev.weir.broker.fetch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.testing.Requests;
import dev.weir.log.segment.FileRead;
import dev.weir.log.transaction.TransactionDecision;
import java.io.IOException;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.message.FetchRequestData;
import org.apache.kafka.common.message.FetchResponseData.PartitionData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Fetches with {@code read_committed}, which park on the last stable offset. The partition is on another shard. */
class StableFetchTest {
    private static final int PARTITION = 1;

    private final FetchRig rig = new FetchRig(2);
    private final SimConnection client = rig.connect(0);

    StableFetchTest() throws IOException {}

    @AfterEach
    void closingFreesEverything() {
        client.close();
        rig.assertNothingIsHeld();
    }

    private FetchRequestData from(long offset) {
        return committed(rig.requests().fetch(Requests.at(PARTITION, offset)));
    }

    private static FetchRequestData committed(FetchRequestData request) {
        return request.setIsolationLevel(IsolationLevel.READ_COMMITTED.id()).setMaxWaitMs(60_000);
    }

    @Test
    void aFetchSleepsThroughAnOpenTransactionAndWakesOnItsMarker() {
        rig.appendInTransaction(PARTITION, 7, 0, "a");
        assertThat(client.fetch(from(0))).isNull();
        rig.send(PARTITION, "behind", result -> {});
        assertThat(client.settled()).isNull();

        long reads = rig.stats.partitionReads();
        rig.simulation.advance(30_000);
        assertThat(rig.stats.partitionReads()).isEqualTo(reads);

        rig.endTransaction(PARTITION, 7, TransactionDecision.COMMIT);
        PartitionData woken = client.settled().get(0);
        assertThat(Requests.valuesOf(woken)).containsExactly("a", "behind", "COMMIT");
        assertThat(woken.lastStableOffset()).isEqualTo(3);
        assertThat(woken.abortedTransactions()).isEmpty();
    }

    @Test
    void abortedTransactionsComeByFirstOffsetAndOnlyForTheRecordsSent() {
        for (long producer = 1; producer <= 3; producer++) {
            rig.appendInTransaction(PARTITION, producer, 0, "from " + producer);
        }
        for (long producer = 3; producer >= 1; producer--) {
            rig.endTransaction(PARTITION, producer, TransactionDecision.ABORT);
        }
        FetchRequestData oneBatch =
                committed(rig.requests().fetch(Requests.at(PARTITION, 0).setPartitionMaxBytes(1)));

        assertThat(client.fetch(from(0)).get(0).abortedTransactions())
                .extracting("producerId")
                .containsExactly(1L, 2L, 3L);
        assertThat(client.fetch(from(4)).get(0).abortedTransactions())
                .extracting("producerId")
                .containsExactly(1L, 2L);
        assertThat(client.fetch(oneBatch).get(0).abortedTransactions())
                .extracting("producerId")
                .containsExactly(1L);
    }

    @Test
    void aReadFromAFileStopsAtTheOpenTransaction() {
        rig.send(PARTITION, "stable", result -> {});
        rig.appendInTransaction(PARTITION, 7, 0, "open");
        rig.append(PARTITION, 4000);
        assertThat(rig.log(PARTITION).read(0, 1)).isInstanceOf(FileRead.class);

        assertThat(Requests.valuesOf(client.fetch(from(0)).get(0))).containsExactly("stable");
    }

    @Test
    void aDeleteInsideTheOpenTransactionWakesTheFetchThatItPasses() {
        rig.appendInTransaction(PARTITION, 7, 0, "a");
        rig.appendInTransaction(PARTITION, 7, 1, "b");
        assertThat(client.fetch(from(0))).isNull();

        rig.delete(PARTITION, 1, () -> {});
        assertThat(client.settled().get(0).errorCode()).isEqualTo(Errors.OFFSET_OUT_OF_RANGE.code());

        assertThat(client.fetch(from(1))).isNull();
        rig.endTransaction(PARTITION, 7, TransactionDecision.ABORT);
        assertThat(client.settled().get(0).abortedTransactions())
                .extracting("firstOffset")
                .containsExactly(0L);
    }

    @Test
    void aSessionMayChangeItsIsolation() {
        rig.appendInTransaction(PARTITION, 7, 0, "open");
        client.fetchInSession(from(0).setMaxWaitMs(0));
        assertThat(client.fetchInSession(committed(rig.requests().fetch()))).isNull();
        rig.simulation.advance(60_000);

        PartitionData uncommitted = client.fetchInSession(rig.requests().fetch().setMaxWaitMs(60_000))
                .get(0);
        assertThat(Requests.valuesOf(uncommitted)).containsExactly("open");
        assertThat(uncommitted.lastStableOffset()).isZero();
    }
}
