package dev.weir.systemtests;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.WeirProcess;
import java.nio.file.Path;

class ConsumerProtocolTest extends ConsumerProtocolContract {
    @Override
    BrokerProcess prepare(Path directory) {
        return WeirProcess.serve(WeirProcess.fromClassPath(), directory);
    }
}
