package dev.weir.broker.group;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.transaction.link.GroupMarkers;
import dev.weir.broker.transaction.link.TransactionEnroller;
import dev.weir.log.transaction.TransactionMarker;
import java.util.function.Consumer;
import org.apache.kafka.common.protocol.Errors;

/** The part that groups play in transactions. Safe to use from any thread. */
public final class GroupTransactions implements GroupMarkers {
    private final GroupRouter router;

    GroupTransactions(GroupRouter router) {
        this.router = router;
    }

    public ApiHandler<?> commitHandler(Catalog catalog, TransactionEnroller enroller) {
        return new TxnOffsetCommitHandler(router, catalog, enroller);
    }

    @Override
    public void endTransaction(String groupId, TransactionMarker marker, Consumer<Boolean> done) {
        Consumer<Errors> finish = error -> done.accept(error == Errors.NONE);
        router.submit(groupId, finish, group -> group.offsetOperations().endTransaction(marker, finish));
    }
}
