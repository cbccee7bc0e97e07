package dev.weir.broker.admin;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.metadata.MetadataController;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.ListConfigResourcesRequestData;
import org.apache.kafka.common.message.ListConfigResourcesResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** ListConfigResources 0-1. Version 0 asks for client metrics subscriptions, of which there are none. */
record ListConfigResourcesHandler(MetadataController controller, int nodeId)
        implements ApiHandler<ListConfigResourcesRequestData> {
    @Override
    public ApiSpec<ListConfigResourcesRequestData> spec() {
        return ApiSpec.of(ApiKeys.LIST_CONFIG_RESOURCES, ListConfigResourcesRequestData.class, 0, 1);
    }

    @Override
    public void handle(ListConfigResourcesRequestData request, RequestExchange exchange) {
        var response = new ListConfigResourcesResponseData();
        if (request.resourceTypes().stream()
                .anyMatch(id -> ConfigResource.Type.forId(id) == ConfigResource.Type.UNKNOWN)) {
            response.setErrorCode(Errors.UNSUPPORTED_VERSION.code());
        } else if (exchange.version() > 0) {
            Set<Byte> types = Set.copyOf(request.resourceTypes());
            response.setConfigResources(all().filter(resource ->
                            types.isEmpty() || types.contains(resource.type().id()))
                    .map(resource -> new ListConfigResourcesResponseData.ConfigResource()
                            .setResourceType(resource.type().id())
                            .setResourceName(resource.name()))
                    .toList());
        }
        exchange.reply(response);
    }

    private Stream<ConfigResource> all() {
        return Stream.of(
                        Stream.of(new ConfigResource(ConfigResource.Type.BROKER, Integer.toString(nodeId))),
                        controller.catalog().topics().stream()
                                .map(topic -> new ConfigResource(ConfigResource.Type.TOPIC, topic.name())),
                        controller.resourceSettings().keySet().stream()
                                .filter(resource -> resource.type() == ConfigResource.Type.GROUP))
                .flatMap(resources -> resources);
    }
}
