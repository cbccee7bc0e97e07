package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.WeirProcess;
import java.nio.file.Path;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.AlterConfigOp.OpType;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.junit.jupiter.api.Test;

class AdminTest extends AdminContract {
    @Override
    BrokerProcess prepare(Path directory) {
        return WeirProcess.serve(WeirProcess.fromClassPath(), directory);
    }

    @Test
    void theBrokersOwnSettingsCanBeWrittenBack() throws Exception {
        var node = new ConfigResource(ConfigResource.Type.BROKER, "1");
        AlterConfigOp[] unchanged = describe(node).entries().stream()
                .map(entry -> op(OpType.SET, entry.name(), entry.value()))
                .toArray(AlterConfigOp[]::new);

        assertThat(alter(node, unchanged)).succeedsWithin(Topics.PATIENCE);
        assertThat(describe(node).get("log_retention_ms").isDefault()).isTrue();
        assertRefused(alter(node, op(OpType.SET, "shards", "5")), InvalidRequestException.class);
    }

    @Test
    void aSettingThatWeirCannotHonourIsRefused() {
        assertRefused(
                alter(topic, op(OpType.SET, "errors.deadletterqueue.group.enable", "true")),
                InvalidConfigurationException.class);
    }
}
