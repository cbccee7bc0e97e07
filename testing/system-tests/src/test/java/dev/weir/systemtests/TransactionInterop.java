package dev.weir.systemtests;

import dev.weir.harness.ApacheKafka;
import dev.weir.harness.BrokerProcess;
import java.nio.file.Path;

class TransactionInterop extends TransactionContract {
    @Override
    BrokerProcess prepare(Path directory) throws Exception {
        return ApacheKafka.prepare(
                directory,
                "transaction.state.log.num.partitions=1",
                "transaction.max.timeout.ms=3600000",
                "transaction.abort.timed.out.transaction.cleanup.interval.ms=100");
    }
}
