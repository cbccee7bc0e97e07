package dev.weir.broker.group;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.fakes.Call;
import dev.weir.log.ProposalOutcome;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class GroupSimulationTest {
    private final List<SimulatedMember> members = new ArrayList<>();
    private final Set<Call<?>> owedReplies = new HashSet<>();
    private GroupRig rig;
    private long lastSent;
    private long highestAcknowledged;

    @Property(tries = 150, shrinking = ShrinkingMode.OFF)
    void afterAnyFaultsTheGroupSettlesWithNoCommitLostAndNoRequestUnanswered(@ForAll long seed) {
        rig = new GroupRig(seed, seed % 2 == 0 ? 0 : 3_000);
        members.clear();
        owedReplies.clear();
        highestAcknowledged = -1;
        for (String instanceId : Arrays.asList(null, null, null, "a", "b")) {
            members.add(new SimulatedMember(
                    rig,
                    instanceId,
                    () -> ++lastSent,
                    offset -> highestAcknowledged = Math.max(highestAcknowledged, offset)));
        }
        for (int step = 0; step < 1_500; step++) {
            disturb(rig.sim.random());
        }
        rig.table.answerWith(ProposalOutcome.APPLIED);
        rig.table.release();
        for (int second = 0; second < 200; second++) {
            members.forEach(this::act);
            rig.sim.advance(1_000);
        }

        assertThat(owedReplies).allMatch(Call::isAnswered);
        assertThat(rig.state()).isEqualTo("Stable");
        assertThat(rig.describe().members()).hasSameSizeAs(members);
        assertThat(members)
                .map(SimulatedMember::assignedGeneration)
                .containsOnly(members.get(0).assignedGeneration())
                .doesNotContain(-1);
        assertThat(rig.committed(GroupRequests.TOPIC))
                .isGreaterThanOrEqualTo(highestAcknowledged)
                .isPositive();
    }

    private void disturb(Random random) {
        SimulatedMember member = members.get(random.nextInt(members.size()));
        switch (random.nextInt(200)) {
            case 0 -> crash();
            case 1 -> member.restart();
            case 2 -> member.leave();
            case 3, 4 -> member.loseConnection();
            case 5 -> rig.table.answerWith(ProposalOutcome.DISK_FULL);
            case 6, 7, 8 -> rig.table.answerWith(ProposalOutcome.APPLIED);
            case 9, 10 -> rig.table.hold();
            case 11, 12, 13, 14 -> rig.table.release();
            case 15, 16, 17 -> rig.sim.skip(random.nextInt(8_000));
            default -> {
                act(member);
                rig.sim.step();
            }
        }
    }

    private void act(SimulatedMember member) {
        member.act();
        member.call().ifPresent(owedReplies::add);
    }

    private void crash() {
        rig.restart();
        owedReplies.clear();
        members.forEach(SimulatedMember::loseConnection);
        assertThat(rig.committed(GroupRequests.TOPIC)).isGreaterThanOrEqualTo(highestAcknowledged);
    }
}
