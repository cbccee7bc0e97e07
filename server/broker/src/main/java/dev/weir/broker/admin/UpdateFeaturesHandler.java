package dev.weir.broker.admin;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.FeatureLevels;
import dev.weir.broker.api.RequestExchange;
import org.apache.kafka.common.message.UpdateFeaturesRequestData;
import org.apache.kafka.common.message.UpdateFeaturesResponseData;
import org.apache.kafka.common.message.UpdateFeaturesResponseData.UpdatableFeatureResult;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** UpdateFeatures 0-2. It succeeds only if every feature is at the asked level already. */
record UpdateFeaturesHandler() implements ApiHandler<UpdateFeaturesRequestData> {
    @Override
    public ApiSpec<UpdateFeaturesRequestData> spec() {
        return ApiSpec.of(ApiKeys.UPDATE_FEATURES, UpdateFeaturesRequestData.class, 0, 2);
    }

    @Override
    public void handle(UpdateFeaturesRequestData request, RequestExchange exchange) {
        var response = new UpdateFeaturesResponseData().setErrorMessage(null);
        if (request.featureUpdates().stream()
                .allMatch(update -> update.maxVersionLevel() == FeatureLevels.levelOf(update.feature()))) {
            request.featureUpdates()
                    .forEach(update -> response.results()
                            .add(new UpdatableFeatureResult()
                                    .setFeature(update.feature())
                                    .setErrorMessage(null)));
        } else {
            response.setErrorCode(Errors.INVALID_UPDATE_VERSION.code())
                    .setErrorMessage("Weir's feature levels are fixed.");
        }
        exchange.reply(response);
    }
}
