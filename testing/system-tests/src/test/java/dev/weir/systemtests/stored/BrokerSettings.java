package dev.weir.systemtests.stored;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.kafka.common.config.ConfigResource;

/** A dynamic setting of every broker, and one of a single broker. Each is a record, so each name takes one. */
final class BrokerSettings implements Content {
    private static final String KEY = "leader.replication.throttled.rate";

    @Override
    public void write(Node node, String name) throws Exception {
        node.set(ConfigResource.Type.BROKER, broker(name), KEY, rate(name));
    }

    @Override
    public void check(Node node, String name) throws Exception {
        assertThat(node.settingsOf(ConfigResource.Type.BROKER, broker(name))).containsEntry(KEY, rate(name));
    }

    private static String broker(String name) {
        return name.equals(CHECKPOINTED) ? "" : "1";
    }

    private static String rate(String name) {
        return name.equals(CHECKPOINTED) ? "1000" : "2000";
    }
}
