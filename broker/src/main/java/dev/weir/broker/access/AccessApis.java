package dev.weir.broker.access;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.Exchange;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.apache.kafka.common.message.AlterClientQuotasRequestData;
import org.apache.kafka.common.message.AlterClientQuotasResponseData;
import org.apache.kafka.common.message.CreateAclsRequestData;
import org.apache.kafka.common.message.CreateAclsResponseData;
import org.apache.kafka.common.message.CreateAclsResponseData.AclCreationResult;
import org.apache.kafka.common.message.DeleteAclsRequestData;
import org.apache.kafka.common.message.DeleteAclsResponseData;
import org.apache.kafka.common.message.DeleteAclsResponseData.DeleteAclsFilterResult;
import org.apache.kafka.common.message.DescribeAclsRequestData;
import org.apache.kafka.common.message.DescribeAclsResponseData;
import org.apache.kafka.common.message.DescribeClientQuotasRequestData;
import org.apache.kafka.common.message.DescribeClientQuotasResponseData;
import org.apache.kafka.common.message.DescribeUserScramCredentialsRequestData;
import org.apache.kafka.common.message.DescribeUserScramCredentialsResponseData;
import org.apache.kafka.common.message.DescribeUserScramCredentialsResponseData.DescribeUserScramCredentialsResult;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;

/** Tools ask these in passing, and MirrorMaker and web consoles go on only if they get Kafka's answer. */
public final class AccessApis {
    private static final short NO_AUTHORIZER = Errors.SECURITY_DISABLED.code();
    private static final String NO_ACLS = "This node has no access control.";

    private record Answered<Q extends ApiMessage>(ApiSpec<Q> spec, Function<Q, ApiMessage> answer)
            implements ApiHandler<Q> {
        @Override
        public void handle(Q request, Exchange exchange) {
            exchange.reply(answer.apply(request));
        }
    }

    private AccessApis() {}

    public static List<ApiHandler<?>> handlers() {
        return List.of(
                new Answered<>(
                        ApiSpec.of(ApiKeys.DESCRIBE_ACLS, DescribeAclsRequestData.class, 1, 3),
                        request -> new DescribeAclsResponseData()
                                .setErrorCode(NO_AUTHORIZER)
                                .setErrorMessage(NO_ACLS)),
                new Answered<>(
                        ApiSpec.of(ApiKeys.CREATE_ACLS, CreateAclsRequestData.class, 1, 3),
                        request -> new CreateAclsResponseData()
                                .setResults(Collections.nCopies(
                                        request.creations().size(),
                                        new AclCreationResult()
                                                .setErrorCode(NO_AUTHORIZER)
                                                .setErrorMessage(NO_ACLS)))),
                new Answered<>(
                        ApiSpec.of(ApiKeys.DELETE_ACLS, DeleteAclsRequestData.class, 1, 3),
                        request -> new DeleteAclsResponseData()
                                .setFilterResults(Collections.nCopies(
                                        request.filters().size(),
                                        new DeleteAclsFilterResult()
                                                .setErrorCode(NO_AUTHORIZER)
                                                .setErrorMessage(NO_ACLS)))),
                new Answered<>(
                        ApiSpec.of(ApiKeys.DESCRIBE_CLIENT_QUOTAS, DescribeClientQuotasRequestData.class, 0, 1),
                        request -> new DescribeClientQuotasResponseData()),
                new Answered<>(
                        ApiSpec.of(ApiKeys.ALTER_CLIENT_QUOTAS, AlterClientQuotasRequestData.class, 0, 1),
                        request -> new AlterClientQuotasResponseData()
                                .setEntries(request.entries().stream()
                                        .map(AccessApis::refuseQuota)
                                        .toList())),
                new Answered<>(
                        ApiSpec.of(
                                ApiKeys.DESCRIBE_USER_SCRAM_CREDENTIALS,
                                DescribeUserScramCredentialsRequestData.class,
                                0,
                                0),
                        AccessApis::findNoUsers));
    }

    private static AlterClientQuotasResponseData.EntryData refuseQuota(AlterClientQuotasRequestData.EntryData asked) {
        return new AlterClientQuotasResponseData.EntryData()
                .setErrorCode(Errors.INVALID_REQUEST.code())
                .setErrorMessage("This node enforces no quotas.")
                .setEntity(asked.entity().stream()
                        .map(part -> new AlterClientQuotasResponseData.EntityData()
                                .setEntityType(part.entityType())
                                .setEntityName(part.entityName()))
                        .toList());
    }

    private static ApiMessage findNoUsers(DescribeUserScramCredentialsRequestData request) {
        var response = new DescribeUserScramCredentialsResponseData();
        if (request.users() != null) {
            request.users()
                    .forEach(user -> response.results()
                            .add(new DescribeUserScramCredentialsResult()
                                    .setUser(user.name())
                                    .setErrorCode(Errors.RESOURCE_NOT_FOUND.code())
                                    .setErrorMessage("This node has no users.")));
        }
        return response;
    }
}
