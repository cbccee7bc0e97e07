package dev.weir.broker.admin;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import java.util.List;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.common.message.AlterConfigsRequestData;
import org.apache.kafka.common.message.AlterConfigsResponseData;
import org.apache.kafka.common.message.AlterConfigsResponseData.AlterConfigsResourceResponse;
import org.apache.kafka.common.protocol.ApiKeys;

/** AlterConfigs 0-2, which replaces all the settings of each resource. */
record AlterConfigsHandler(ConfigAlterations alterations) implements ApiHandler<AlterConfigsRequestData> {
    @Override
    public ApiSpec<AlterConfigsRequestData> spec() {
        return ApiSpec.of(ApiKeys.ALTER_CONFIGS, AlterConfigsRequestData.class, 0, 2);
    }

    @Override
    public void handle(AlterConfigsRequestData request, RequestExchange exchange) {
        List<ConfigAlteration> asked = request.resources().stream()
                .map(resource -> new ConfigAlteration(
                        resource.resourceType(),
                        resource.resourceName(),
                        true,
                        resource.configs().stream()
                                .map(config -> new ConfigAlteration.Step(
                                        config.name(), AlterConfigOp.OpType.SET, config.value()))
                                .toList()))
                .toList();
        var response = new AlterConfigsResponseData();
        alterations.run(
                asked,
                request.validateOnly(),
                (alteration, outcome) -> response.responses()
                        .add(new AlterConfigsResourceResponse()
                                .setResourceType(alteration.type())
                                .setResourceName(alteration.name())
                                .setErrorCode(outcome.error().code())
                                .setErrorMessage(outcome.message())),
                () -> exchange.reply(response));
    }
}
