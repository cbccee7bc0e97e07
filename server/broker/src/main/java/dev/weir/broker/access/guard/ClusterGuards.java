package dev.weir.broker.access.guard;

import static org.apache.kafka.common.acl.AclOperation.ALTER;
import static org.apache.kafka.common.acl.AclOperation.ALTER_CONFIGS;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE_CONFIGS;

import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.message.AlterClientQuotasRequestData;
import org.apache.kafka.common.message.AlterPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.AlterReplicaLogDirsRequestData;
import org.apache.kafka.common.message.AlterUserScramCredentialsRequestData;
import org.apache.kafka.common.message.CreateAclsRequestData;
import org.apache.kafka.common.message.DeleteAclsRequestData;
import org.apache.kafka.common.message.DescribeAclsRequestData;
import org.apache.kafka.common.message.DescribeClientQuotasRequestData;
import org.apache.kafka.common.message.DescribeLogDirsRequestData;
import org.apache.kafka.common.message.DescribeQuorumRequestData;
import org.apache.kafka.common.message.DescribeUserScramCredentialsRequestData;
import org.apache.kafka.common.message.ElectLeadersRequestData;
import org.apache.kafka.common.message.ListConfigResourcesRequestData;
import org.apache.kafka.common.message.ListPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.UpdateFeaturesRequestData;

/** The APIs that need one right on the cluster. */
final class ClusterGuards {
    private ClusterGuards() {}

    static void addTo(ApiGuards guards) {
        require(
                guards,
                DESCRIBE,
                DescribeAclsRequestData.class,
                DescribeUserScramCredentialsRequestData.class,
                DescribeLogDirsRequestData.class,
                DescribeQuorumRequestData.class,
                ListPartitionReassignmentsRequestData.class);
        require(
                guards,
                ALTER,
                CreateAclsRequestData.class,
                DeleteAclsRequestData.class,
                AlterUserScramCredentialsRequestData.class,
                AlterReplicaLogDirsRequestData.class,
                AlterPartitionReassignmentsRequestData.class,
                ElectLeadersRequestData.class,
                UpdateFeaturesRequestData.class);
        require(guards, DESCRIBE_CONFIGS, DescribeClientQuotasRequestData.class, ListConfigResourcesRequestData.class);
        require(guards, ALTER_CONFIGS, AlterClientQuotasRequestData.class);
    }

    private static void require(ApiGuards guards, AclOperation operation, Class<?>... requestTypes) {
        for (Class<?> requestType : requestTypes) {
            guards.add(requestType, (request, guarded) -> guarded.requireOnCluster(operation));
        }
    }
}
