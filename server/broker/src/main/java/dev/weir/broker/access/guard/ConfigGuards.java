package dev.weir.broker.access.guard;

import static dev.weir.broker.access.guard.GuardedRequest.appended;
import static org.apache.kafka.common.acl.AclOperation.ALTER_CONFIGS;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE_CONFIGS;
import static org.apache.kafka.common.resource.ResourceType.CLUSTER;
import static org.apache.kafka.common.resource.ResourceType.GROUP;
import static org.apache.kafka.common.resource.ResourceType.TOPIC;

import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.AlterConfigsRequestData;
import org.apache.kafka.common.message.AlterConfigsResponseData;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResult;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;
import org.apache.kafka.common.resource.ResourceType;

/** The guards of the config APIs. Topics and groups have rights of their own, and all else counts as the cluster. */
final class ConfigGuards {
    private ConfigGuards() {}

    static void addTo(ApiGuards guards) {
        guards.add(DescribeConfigsRequestData.class, DescribeConfigsResponseData.class, ConfigGuards::describeConfigs);
        guards.add(AlterConfigsRequestData.class, AlterConfigsResponseData.class, ConfigGuards::alterConfigs);
        guards.add(
                IncrementalAlterConfigsRequestData.class,
                IncrementalAlterConfigsResponseData.class,
                ConfigGuards::incrementalAlterConfigs);
    }

    private static void describeConfigs(
            DescribeConfigsRequestData request, GuardedRequest<DescribeConfigsResponseData> guarded) {

        guarded.removeUnauthorized(
                request.resources(),
                asked -> authorize(DESCRIBE_CONFIGS, asked.resourceType(), asked.resourceName(), guarded),
                (response, asked) -> response.setResults(appended(
                        response.results(),
                        new DescribeConfigsResult()
                                .setResourceType(asked.resourceType())
                                .setResourceName(asked.resourceName())
                                .setErrorCode(errorFor(asked.resourceType()))
                                .setErrorMessage("Not allowed: this needs DESCRIBE_CONFIGS"))));
    }

    private static void alterConfigs(
            AlterConfigsRequestData request, GuardedRequest<AlterConfigsResponseData> guarded) {
        guarded.removeUnauthorized(
                request.resources(),
                asked -> authorize(ALTER_CONFIGS, asked.resourceType(), asked.resourceName(), guarded),
                (response, asked) -> response.setResponses(appended(
                        response.responses(),
                        new AlterConfigsResponseData.AlterConfigsResourceResponse()
                                .setResourceType(asked.resourceType())
                                .setResourceName(asked.resourceName())
                                .setErrorCode(errorFor(asked.resourceType()))
                                .setErrorMessage("Not allowed: this needs ALTER_CONFIGS"))));
    }

    private static void incrementalAlterConfigs(
            IncrementalAlterConfigsRequestData request, GuardedRequest<IncrementalAlterConfigsResponseData> guarded) {
        guarded.removeUnauthorized(
                request.resources(),
                asked -> authorize(ALTER_CONFIGS, asked.resourceType(), asked.resourceName(), guarded),
                (response, asked) -> response.setResponses(appended(
                        response.responses(),
                        new IncrementalAlterConfigsResponseData.AlterConfigsResourceResponse()
                                .setResourceType(asked.resourceType())
                                .setResourceName(asked.resourceName())
                                .setErrorCode(errorFor(asked.resourceType()))
                                .setErrorMessage("Not allowed: this needs ALTER_CONFIGS"))));
    }

    private static boolean authorize(AclOperation operation, byte configType, String name, GuardedRequest<?> guarded) {
        ResourceType type = typeOf(configType);
        return guarded.authorize(operation, type, type == CLUSTER ? UserPermissions.CLUSTER_NAME : name);
    }

    private static short errorFor(byte configType) {
        return DeniedResponses.errorFor(typeOf(configType)).code();
    }

    private static ResourceType typeOf(byte configType) {
        return switch (ConfigResource.Type.forId(configType)) {
            case TOPIC -> TOPIC;
            case GROUP -> GROUP;
            default -> CLUSTER;
        };
    }
}
