package dev.weir.broker.group;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.broker.catalog.CoordinatorSlots;
import dev.weir.broker.stored.CoordinatorRecordTypes;
import dev.weir.broker.stored.FieldWriter;
import dev.weir.broker.stored.UnreadableRecordException;
import dev.weir.log.table.TableChange;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.message.FindCoordinatorResponseData;
import org.apache.kafka.common.message.ListGroupsRequestData;
import org.apache.kafka.common.message.ListGroupsResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;

class GroupLoadTest {
    private final GroupRig rig = new GroupRig();

    @Test
    void theSlotHashNeverChanges() {
        // The published check value of CRC-32C is 0xE3069283.
        assertThat(CoordinatorSlots.of("123456789")).isEqualTo(0x83);
    }

    @Test
    void anUnknownRecordTypeIsRefusedByName() {
        assertLoadFails(new byte[] {99}, new byte[] {0}, "coordinator record has the unknown type 99");
    }

    @Test
    void aNewerVersionIsRefusedByName() {
        byte[] key =
                FieldWriter.key(CoordinatorRecordTypes.MEMBERSHIP).string("g").toBytes();
        assertLoadFails(key, new byte[] {1}, "group membership record has version 1, but this release reads up to 0");
    }

    @Test
    void aShortRecordIsRefusedByName() {
        byte[] key =
                FieldWriter.key(CoordinatorRecordTypes.MEMBERSHIP).string("g").toBytes();
        assertLoadFails(key, new byte[] {0, 127, 0, 0, 0}, "group membership record is damaged");
    }

    @Test
    void aSlotWhoseLaneIsAbsentIsUnavailable() {
        rig.lanes = Map.of();
        rig.restart();
        short unavailable = Errors.COORDINATOR_NOT_AVAILABLE.code();
        var find = new FindCoordinatorRequestData().setKey("g");
        assertThat(rig.send(find, 0, FindCoordinatorResponseData.class)
                        .response()
                        .errorCode())
                .isEqualTo(unavailable);
        assertThat(rig.send(new ListGroupsRequestData(), 5, ListGroupsResponseData.class)
                        .response()
                        .errorCode())
                .isEqualTo(unavailable);
        assertThat(rig.fetch(GroupRequests.TOPIC, 1).errorCode()).isEqualTo(unavailable);
        assertThat(rig.join(GroupRequests.join("")).response().errorCode()).isEqualTo(unavailable);
    }

    private void assertLoadFails(byte[] key, byte[] value, String message) {
        rig.table.apply(List.of(TableChange.put(key, value)));
        rig.restart();
        assertThatThrownBy(rig.loaded::join)
                .cause()
                .isInstanceOf(UnreadableRecordException.class)
                .hasMessageContaining(message);
        assertThat(rig.delete()).isEqualTo(Errors.COORDINATOR_NOT_AVAILABLE);
    }
}
