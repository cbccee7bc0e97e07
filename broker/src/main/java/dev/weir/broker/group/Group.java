package dev.weir.broker.group;

import dev.weir.broker.group.classic.ClassicGroup;
import dev.weir.broker.group.classic.GroupHost;
import dev.weir.broker.group.store.CommittedOffset;
import dev.weir.broker.group.store.GroupRecords;
import dev.weir.broker.group.store.MembershipRecord;
import dev.weir.log.Outcome;
import dev.weir.log.PartitionId;
import dev.weir.log.loop.Loop;
import dev.weir.log.table.StateTable;
import dev.weir.log.table.TableChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.common.protocol.Errors;

/** One group's members and offsets, and every write that concerns them. Offsets change only once they are durable. */
final class Group implements GroupHost {
    private final String groupId;
    private final StateTable table;
    private final GroupLimits limits;
    private final Consumer<Group> dropIfUnused;
    private final GroupOffsets offsets = new GroupOffsets();
    private final RemovalGate gate = new RemovalGate();
    private ClassicGroup members;

    Group(String groupId, StateTable table, GroupLimits limits, Consumer<Group> dropIfUnused) {
        this.groupId = groupId;
        this.table = table;
        this.limits = limits;
        this.dropIfUnused = dropIfUnused;
        this.members = new ClassicGroup(this, limits.initialRebalanceDelayMillis());
    }

    @Override
    public String groupId() {
        return groupId;
    }

    @Override
    public Loop loop() {
        return table.loop();
    }

    ClassicGroup members() {
        return members;
    }

    GroupOffsets offsets() {
        return offsets;
    }

    RemovalGate gate() {
        return gate;
    }

    /** Whether clients can see the group. */
    boolean exists() {
        return !members.protocolType().isEmpty() || members.expectsMembers() || !offsets.isEmpty();
    }

    @Override
    public void store(MembershipRecord record, Consumer<Errors> done) {
        write(List.of(GroupRecords.putMembership(groupId, record)), done);
    }

    @Override
    public void promiseLapsed() {
        dropIfUnused.accept(this);
    }

    void commit(Map<PartitionId, CommittedOffset> commits, Consumer<Errors> done) {
        List<TableChange> changes = new ArrayList<>(commits.size());
        commits.forEach((partition, offset) -> changes.add(GroupRecords.putOffset(groupId, partition, offset)));
        write(changes, error -> {
            if (error == Errors.NONE) {
                commits.forEach(offsets::put);
            }
            done.accept(error);
        });
    }

    /** Asks for the plan once earlier writes have ended, and holds back later requests until it is carried out. */
    void remove(Supplier<Removal> plan, Consumer<Errors> done) {
        gate.closeThen(() -> {
            Removal removal = plan.get();
            if (removal.isEmpty()) {
                endRemoval(Errors.NONE, done);
                return;
            }
            table.writeToFreeSpace(removal.changes(groupId), outcome -> {
                if (outcome == Outcome.APPLIED) {
                    apply(removal);
                }
                endRemoval(errorOf(outcome), done);
            });
        });
    }

    private void apply(Removal removal) {
        removal.offsets().forEach(offsets::remove);
        if (removal.membership()) {
            members.close();
            members = new ClassicGroup(this, limits.initialRebalanceDelayMillis());
        }
    }

    private void endRemoval(Errors error, Consumer<Errors> done) {
        done.accept(error);
        gate.open();
        dropIfUnused.accept(this);
    }

    private void write(List<TableChange> changes, Consumer<Errors> done) {
        gate.writeStarted();
        table.write(changes, outcome -> {
            done.accept(errorOf(outcome));
            gate.writeEnded();
            dropIfUnused.accept(this);
        });
    }

    /** Both errors make a client find its coordinator again and retry. Only NOT_COORDINATOR says "not stored". */
    private static Errors errorOf(Outcome outcome) {
        return switch (outcome) {
            case APPLIED -> Errors.NONE;
            case OFFLINE -> Errors.NOT_COORDINATOR;
            case DISK_FULL, UNKNOWN -> Errors.COORDINATOR_NOT_AVAILABLE;
        };
    }
}
