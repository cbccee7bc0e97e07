package dev.weir.systemtests;

import dev.weir.harness.ApacheKafka;
import dev.weir.harness.BrokerProcess;
import java.nio.file.Path;

class ShareGroupInterop extends ShareGroupContract {
    @Override
    BrokerProcess prepare(Path directory) throws Exception {
        return ApacheKafka.prepare(
                directory,
                "group.share.min.heartbeat.interval.ms=100",
                "group.share.min.record.lock.duration.ms=1000",
                "group.share.assignment.interval.ms=0",
                "transaction.state.log.num.partitions=1");
    }
}
