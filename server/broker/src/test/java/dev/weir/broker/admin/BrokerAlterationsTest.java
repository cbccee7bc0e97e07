package dev.weir.broker.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.broker.catalog.LaneView;
import dev.weir.broker.catalog.NodeIdentity;
import dev.weir.broker.catalog.Topology;
import dev.weir.broker.fakes.ControllerRig;
import dev.weir.log.LaneId;
import dev.weir.nodesettings.DynamicSettings;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.common.config.ConfigResource;
import org.junit.jupiter.api.Test;

class BrokerAlterationsTest {
    private final ControllerRig rig = new ControllerRig(1).restart();

    private void alter(AlterConfigOp.OpType operation, String key) throws ItemRefusal {
        var step = new ConfigAlteration.Step(key, operation, "5");
        new BrokerAlterations(rig.controller, new HalfUpgraded(), rig.settings)
                .alter(
                        new ConfigAlteration(ConfigResource.Type.BROKER.id(), "", false, List.of(step)),
                        List.of(),
                        false,
                        error -> {});
        rig.sim.settle();
    }

    @Test
    void noValueIsStoredThatARunningNodeWouldIgnore() throws ItemRefusal {
        assertThatThrownBy(() -> alter(AlterConfigOp.OpType.SET, "log.retention.ms"))
                .hasMessageContaining("Node 2 runs a release that would ignore the change");

        alter(AlterConfigOp.OpType.DELETE, "log.retention.ms");
        alter(AlterConfigOp.OpType.SET, "leader.replication.throttled.rate");

        assertThat(rig.controller.resourceSettings())
                .isEqualTo(Map.of(DynamicSettings.EVERY_NODE, Map.of("leader.replication.throttled.rate", "5")));
    }

    private record HalfUpgraded() implements Topology {
        @Override
        public List<Integer> withoutDynamicSettings() {
            return List.of(2);
        }

        @Override
        public NodeIdentity self() {
            return new NodeIdentity("cluster", ControllerRig.NODE_ID, "localhost", 9092, null);
        }

        @Override
        public List<NodeIdentity> serving() {
            return List.of(self());
        }

        @Override
        public List<Integer> members() {
            return List.of(2, ControllerRig.NODE_ID);
        }

        @Override
        public LaneView lane(LaneId lane) {
            return LaneView.leaderless(members(), List.of());
        }

        @Override
        public boolean isClustered() {
            return true;
        }
    }
}
