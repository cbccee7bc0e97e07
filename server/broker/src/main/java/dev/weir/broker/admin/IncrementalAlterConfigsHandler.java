package dev.weir.broker.admin;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import java.util.List;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.common.message.IncrementalAlterConfigsRequestData;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData;
import org.apache.kafka.common.message.IncrementalAlterConfigsResponseData.AlterConfigsResourceResponse;
import org.apache.kafka.common.protocol.ApiKeys;

/** IncrementalAlterConfigs 0-1. The reply comes once the settings are in force. */
record IncrementalAlterConfigsHandler(ConfigAlterations alterations)
        implements ApiHandler<IncrementalAlterConfigsRequestData> {
    @Override
    public ApiSpec<IncrementalAlterConfigsRequestData> spec() {
        return ApiSpec.of(ApiKeys.INCREMENTAL_ALTER_CONFIGS, IncrementalAlterConfigsRequestData.class, 0, 1);
    }

    @Override
    public void handle(IncrementalAlterConfigsRequestData request, RequestExchange exchange) {
        List<ConfigAlteration> asked = request.resources().stream()
                .map(resource -> new ConfigAlteration(
                        resource.resourceType(),
                        resource.resourceName(),
                        false,
                        resource.configs().stream()
                                .map(config -> new ConfigAlteration.Step(
                                        config.name(),
                                        AlterConfigOp.OpType.forId(config.configOperation()),
                                        config.value()))
                                .toList()))
                .toList();
        var response = new IncrementalAlterConfigsResponseData();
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
