package dev.weir.admin.plan;

import dev.weir.admin.ClusterSession;
import dev.weir.admin.GroupAdmin;
import java.util.List;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.GroupNotEmptyException;

/** Deletes a group and its commits. */
public record GroupDeletion(IdleGroup group) {
    public static GroupDeletion plan(ClusterSession cluster, IdleGroup group) {
        if (!group.exists()) {
            throw GroupAdmin.noSuchGroup(group.name());
        }
        group.awaitStillness(cluster);
        return new GroupDeletion(group);
    }

    public void apply(ClusterSession cluster) {
        group.requireUnchanged(cluster, AclOperation.DELETE);
        try {
            ClusterSession.await(
                    cluster.admin().deleteConsumerGroups(List.of(group.name())).all());
        } catch (GroupNotEmptyException e) {
            throw IdleGroup.joinedMeanwhile(group.name());
        }
    }
}
