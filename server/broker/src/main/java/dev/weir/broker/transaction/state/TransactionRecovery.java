package dev.weir.broker.transaction.state;

import dev.weir.broker.group.store.OffsetRecords;
import dev.weir.broker.stored.CoordinatorRecordTypes;
import dev.weir.broker.stored.FieldReader;
import dev.weir.log.table.StateTable;
import dev.weir.log.table.TableChange;
import dev.weir.log.table.TableCopy;
import dev.weir.log.transaction.ProducerIdentity;
import dev.weir.log.transaction.TransactionNumber;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;

/** What a cluster needs of the transactions in a coordinator lane's table, once some lanes have lost entries. */
public final class TransactionRecovery {
    private TransactionRecovery() {}

    /** One transaction, as its partitions and groups know it. */
    public record Begun(long producerId, TransactionNumber number) {}

    /**
     * For a lane that may have lost entries. It would give numbers and epochs that partitions have seen, so each id starts
     * over with a new producer id. Markers that it still owes are sent all the same.
     */
    public static List<TableChange> forgetProducers(TableCopy table) {
        List<TableChange> changes = new ArrayList<>();
        table.forEach((key, value) -> TransactionRecords.read(
                key,
                value,
                (id, state) ->
                        changes.add(TransactionRecords.set(id, state.ending() == null ? null : withoutEpochs(state)))));
        return changes;
    }

    private static TransactionMetadata withoutEpochs(TransactionMetadata state) {
        return state.initialised(
                new ProducerIdentity(state.producer().id(), (short) TransactionRules.LAST_EPOCH),
                ProducerIdentity.NONE,
                state.timeoutMillis(),
                state.updatedMillis());
    }

    /** Those that the coordinator has yet to send markers for. Call it on the table's loop. */
    public static Set<Begun> unfinishedIn(StateTable table) {
        Set<Begun> unfinished = new LinkedHashSet<>();
        table.forEach((key, value) -> TransactionRecords.read(key, value, (id, state) -> {
            if (state.isOpen()) {
                unfinished.add(new Begun(state.producer().id(), state.number()));
            }
            if (state.ending() != null) {
                unfinished.add(
                        new Begun(state.ending().producer().id(), state.ending().number()));
            }
        }));
        return unfinished;
    }

    /** Visits the group and the transaction of each offset that awaits a marker. Call it on the table's loop. */
    public static void forEachPendingOffset(StateTable table, BiConsumer<String, Begun> visitor) {
        table.forEach((keyBytes, value) -> {
            FieldReader key = FieldReader.key("coordinator", keyBytes);
            if (key.int8() == CoordinatorRecordTypes.PENDING_OFFSET) {
                visitor.accept(
                        key.string(),
                        new Begun(key.int64(), OffsetRecords.readPending(value).number()));
            }
        });
    }
}
