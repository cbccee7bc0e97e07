package dev.weir.broker.group;

import dev.weir.broker.api.CoordinatorErrors;
import dev.weir.broker.group.classic.ClassicGroup;
import dev.weir.broker.group.classic.GroupHost;
import dev.weir.broker.group.store.GroupRecords;
import dev.weir.broker.group.store.MembershipRecord;
import dev.weir.log.Outcome;
import dev.weir.log.loop.Loop;
import dev.weir.log.table.StateTable;
import dev.weir.log.table.TableChange;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.common.protocol.Errors;

/** One group's members and offsets, and the way that every write of them takes to the table. */
final class Group implements GroupHost {
    private final String groupId;
    private final StateTable table;
    private final GroupLimits limits;
    private final Consumer<Group> dropIfUnused;
    private final GroupOffsets offsets = new GroupOffsets();
    private final PendingOffsets pending = new PendingOffsets();
    private final OffsetWrites writes = new OffsetWrites(this);
    private final RemovalGate gate = new RemovalGate();
    private ClassicGroup members;
    private boolean inDoubt;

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

    PendingOffsets pending() {
        return pending;
    }

    OffsetWrites writes() {
        return writes;
    }

    /** Whether the table may hold more of the group than is known here, until a restart settles it. */
    boolean isInDoubt() {
        return inDoubt;
    }

    /** Whether nothing is under way that needs this very object. */
    boolean isIdle() {
        return gate.isIdle() && writes.isIdle() && !inDoubt;
    }

    RemovalGate gate() {
        return gate;
    }

    /** Whether clients can see the group. */
    boolean exists() {
        return !members.protocolType().isEmpty()
                || members.expectsMembers()
                || !offsets.isEmpty()
                || !pending.isEmpty();
    }

    @Override
    public void store(MembershipRecord record, Consumer<Errors> done) {
        write(List.of(GroupRecords.putMembership(groupId, record)), done);
    }

    @Override
    public void promiseLapsed() {
        dropIfUnused.accept(this);
    }

    /** Asks for the plan once earlier writes have ended, and holds back later requests until it is carried out. */
    void remove(Supplier<Removal> plan, Consumer<Errors> done) {
        alone(done, finish -> {
            Removal removal = plan.get();
            if (removal.isEmpty()) {
                finish.accept(Errors.NONE);
                return;
            }
            writeToFreeSpace(removal.changes(this), error -> {
                if (error == Errors.NONE) {
                    apply(removal);
                }
                finish.accept(error);
            });
        });
    }

    private void apply(Removal removal) {
        removal.offsets().forEach(offsets::remove);
        if (removal.membership()) {
            pending.clear();
            members.close();
            members = new ClassicGroup(this, limits.initialRebalanceDelayMillis());
        }
    }

    /** Runs the work once earlier writes have ended, and holds back later requests until it reports. */
    void alone(Consumer<Errors> done, Consumer<Consumer<Errors>> work) {
        gate.closeThen(() -> work.accept(error -> {
            done.accept(error);
            gate.open();
            dropIfUnused.accept(this);
        }));
    }

    void write(List<TableChange> changes, Consumer<Errors> done) {
        table.write(changes, started(done));
    }

    void writeToFreeSpace(List<TableChange> changes, Consumer<Errors> done) {
        table.writeToFreeSpace(changes, started(done));
    }

    private Consumer<Outcome> started(Consumer<Errors> done) {
        gate.writeStarted();
        return outcome -> {
            inDoubt |= outcome == Outcome.UNKNOWN;
            done.accept(CoordinatorErrors.of(outcome));
            gate.writeEnded();
            dropIfUnused.accept(this);
        };
    }
}
