package dev.weir.systemtests;

import dev.weir.harness.ApacheKafka;
import dev.weir.harness.BrokerProcess;
import java.nio.file.Path;

class StreamsProtocolInterop extends StreamsProtocolContract {
    @Override
    BrokerProcess prepare(Path directory) throws Exception {
        return ApacheKafka.prepare(
                directory,
                "group.streams.min.heartbeat.interval.ms=100",
                "group.streams.assignment.interval.ms=0",
                "transaction.state.log.num.partitions=1");
    }
}
