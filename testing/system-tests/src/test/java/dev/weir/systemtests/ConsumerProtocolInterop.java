package dev.weir.systemtests;

import dev.weir.harness.ApacheKafka;
import dev.weir.harness.BrokerProcess;
import java.nio.file.Path;

class ConsumerProtocolInterop extends ConsumerProtocolContract {
    @Override
    BrokerProcess prepare(Path directory) throws Exception {
        return ApacheKafka.prepare(
                directory, "group.consumer.min.heartbeat.interval.ms=100", "transaction.state.log.num.partitions=1");
    }
}
