package dev.weir.log.partition;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.batch.BatchHeader;
import dev.weir.log.sim.Batches;
import dev.weir.log.transaction.TransactionNumber;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ProducerStatesTest {
    private static final long TEN_MINUTES_MILLIS = 600_000;
    private static final long NEWCOMER = PartitionLog.MAX_PRODUCERS;

    private final ProducerStates producers = new ProducerStates(new PartitionTransactions());

    /** Producer 0 has been idle for longest. */
    @BeforeEach
    void fill() {
        for (int id = 0; id < PartitionLog.MAX_PRODUCERS; id++) {
            assertThat(send(id, 0, id == 0 ? 0 : 1)).isEqualTo(AppendResult.Status.APPENDED);
        }
    }

    private AppendResult.Status send(long producerId, int sequence, long nowMillis) {
        BatchHeader batch = new BatchHeader(Batches.idempotent(producerId, 0, sequence, "a"), 0);
        AppendResult answer = producers.check(batch, TransactionNumber.NONE, 0, nowMillis);
        if (answer != null) {
            return answer.status();
        }
        producers.appended(batch, new AppendStamp(0, nowMillis, -1));
        return AppendResult.Status.APPENDED;
    }

    @Test
    void atTheLimitANewcomerIsRefusedWhileAnyProducerCouldStillRetry() {
        assertThat(send(NEWCOMER, 0, TEN_MINUTES_MILLIS - 1)).isEqualTo(AppendResult.Status.TOO_MANY_PRODUCERS);

        assertThat(send(0, 0, TEN_MINUTES_MILLIS - 1)).isEqualTo(AppendResult.Status.DUPLICATE);
        assertThat(send(0, 1, TEN_MINUTES_MILLIS - 1)).isEqualTo(AppendResult.Status.APPENDED);
    }

    @Test
    void aNewcomerTakesThePlaceOfTheProducerThatHasBeenIdleForLongest() {
        assertThat(send(NEWCOMER, 0, TEN_MINUTES_MILLIS)).isEqualTo(AppendResult.Status.APPENDED);

        assertThat(producers.describe().size()).isEqualTo(PartitionLog.MAX_PRODUCERS);
        assertThat(send(NEWCOMER + 1, 0, TEN_MINUTES_MILLIS)).isEqualTo(AppendResult.Status.TOO_MANY_PRODUCERS);
        assertThat(send(1, 0, TEN_MINUTES_MILLIS)).isEqualTo(AppendResult.Status.DUPLICATE);
        assertThat(send(0, 1, 2 * TEN_MINUTES_MILLIS))
                .as("the forgotten producer goes on where it was")
                .isEqualTo(AppendResult.Status.APPENDED);
    }
}
