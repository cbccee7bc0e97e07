package dev.weir.broker.access.guard;

import static dev.weir.broker.access.guard.GuardedRequest.plus;
import static org.apache.kafka.common.acl.AclOperation.ALTER_CONFIGS;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE_CONFIGS;
import static org.apache.kafka.common.resource.ResourceType.CLUSTER;
import static org.apache.kafka.common.resource.ResourceType.GROUP;
import static org.apache.kafka.common.resource.ResourceType.TOPIC;

import dev.weir.broker.lag.LagResourceHandler;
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
        guards.add(DescribeConfigsRequestData.class, DescribeConfigsResponseData.class, ConfigGuards::describe);
        guards.add(AlterConfigsRequestData.class, AlterConfigsResponseData.class, ConfigGuards::replace);
        guards.add(
                IncrementalAlterConfigsRequestData.class,
                IncrementalAlterConfigsResponseData.class,
                ConfigGuards::alter);
    }

    private static void describe(
            DescribeConfigsRequestData request, GuardedRequest<DescribeConfigsResponseData> passage) {
        if (LagResourceHandler.asksForLag(request)) {
            // That handler leaves out what the client may not describe.
            return;
        }
        passage.withhold(
                request.resources(),
                asked -> may(DESCRIBE_CONFIGS, asked.resourceType(), asked.resourceName(), passage),
                (response, asked) -> response.setResults(plus(
                        response.results(),
                        new DescribeConfigsResult()
                                .setResourceType(asked.resourceType())
                                .setResourceName(asked.resourceName())
                                .setErrorCode(errorFor(asked.resourceType()))
                                .setErrorMessage("Not allowed: this needs DESCRIBE_CONFIGS"))));
    }

    private static void replace(AlterConfigsRequestData request, GuardedRequest<AlterConfigsResponseData> passage) {
        passage.withhold(
                request.resources(),
                asked -> may(ALTER_CONFIGS, asked.resourceType(), asked.resourceName(), passage),
                (response, asked) -> response.setResponses(plus(
                        response.responses(),
                        new AlterConfigsResponseData.AlterConfigsResourceResponse()
                                .setResourceType(asked.resourceType())
                                .setResourceName(asked.resourceName())
                                .setErrorCode(errorFor(asked.resourceType()))
                                .setErrorMessage("Not allowed: this needs ALTER_CONFIGS"))));
    }

    private static void alter(
            IncrementalAlterConfigsRequestData request, GuardedRequest<IncrementalAlterConfigsResponseData> passage) {
        passage.withhold(
                request.resources(),
                asked -> may(ALTER_CONFIGS, asked.resourceType(), asked.resourceName(), passage),
                (response, asked) -> response.setResponses(plus(
                        response.responses(),
                        new IncrementalAlterConfigsResponseData.AlterConfigsResourceResponse()
                                .setResourceType(asked.resourceType())
                                .setResourceName(asked.resourceName())
                                .setErrorCode(errorFor(asked.resourceType()))
                                .setErrorMessage("Not allowed: this needs ALTER_CONFIGS"))));
    }

    private static boolean may(AclOperation operation, byte configType, String name, GuardedRequest<?> passage) {
        ResourceType type = typeOf(configType);
        return passage.may(operation, type, type == CLUSTER ? UserPermissions.CLUSTER_NAME : name);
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
