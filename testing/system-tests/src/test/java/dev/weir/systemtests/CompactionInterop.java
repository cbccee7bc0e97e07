package dev.weir.systemtests;

import dev.weir.harness.ApacheKafka;
import dev.weir.harness.BrokerProcess;
import java.nio.file.Path;

class CompactionInterop extends CompactionContract {
    @Override
    BrokerProcess prepare(Path directory) throws Exception {
        return ApacheKafka.prepare(directory, "log.cleaner.backoff.ms=100");
    }
}
