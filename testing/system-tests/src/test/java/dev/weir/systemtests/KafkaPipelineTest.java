package dev.weir.systemtests;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.WeirProcess;
import java.nio.file.Path;

class KafkaPipelineTest extends KafkaPipelineContract {
    @Override
    BrokerProcess prepare(Path directory) throws Exception {
        return WeirProcess.serve(WeirProcess.fromClassPath(), directory);
    }
}
