package dev.weir.broker.access;

import dev.weir.broker.access.store.UserCredentials;
import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.catalog.Catalog;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.kafka.common.message.DescribeUserScramCredentialsRequestData;
import org.apache.kafka.common.message.DescribeUserScramCredentialsResponseData;
import org.apache.kafka.common.message.DescribeUserScramCredentialsResponseData.CredentialInfo;
import org.apache.kafka.common.message.DescribeUserScramCredentialsResponseData.DescribeUserScramCredentialsResult;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** DescribeUserScramCredentials 0. It gives mechanisms and iteration counts, and never a salt or a key. */
record DescribeUsersHandler(Catalog catalog) implements ApiHandler<DescribeUserScramCredentialsRequestData> {
    @Override
    public ApiSpec<DescribeUserScramCredentialsRequestData> spec() {
        return ApiSpec.of(ApiKeys.DESCRIBE_USER_SCRAM_CREDENTIALS, DescribeUserScramCredentialsRequestData.class, 0, 0);
    }

    @Override
    public void handle(DescribeUserScramCredentialsRequestData request, RequestExchange exchange) {
        Map<String, UserCredentials> users = catalog.access().users();
        Map<String, Integer> timesNamed = new LinkedHashMap<>();
        if (request.users() == null || request.users().isEmpty()) {
            users.keySet().stream().sorted().forEach(name -> timesNamed.put(name, 1));
        } else {
            request.users().forEach(user -> timesNamed.merge(user.name(), 1, Integer::sum));
        }
        var response = new DescribeUserScramCredentialsResponseData().setErrorMessage(null);
        timesNamed.forEach((name, times) ->
                response.results().add(describe(users.get(name), times).setUser(name)));
        exchange.reply(response);
    }

    private static DescribeUserScramCredentialsResult describe(@Nullable UserCredentials user, int timesNamed) {
        var result = new DescribeUserScramCredentialsResult().setErrorMessage(null);
        if (timesNamed > 1) {
            return result.setErrorCode(Errors.DUPLICATE_RESOURCE.code())
                    .setErrorMessage("The request names this user twice.");
        }
        if (user == null) {
            return result.setErrorCode(Errors.RESOURCE_NOT_FOUND.code()).setErrorMessage("There is no such user.");
        }
        user.credentials()
                .forEach((mechanism, credential) -> result.credentialInfos()
                        .add(new CredentialInfo()
                                .setMechanism(mechanism.type())
                                .setIterations(credential.iterations())));
        return result;
    }
}
