package dev.weir.broker.access;

import dev.weir.broker.access.store.AccessRecords;
import dev.weir.broker.access.store.AclIndex;
import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.metadata.MetadataController;
import dev.weir.log.table.TableChange;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.message.CreateAclsRequestData;
import org.apache.kafka.common.message.CreateAclsRequestData.AclCreation;
import org.apache.kafka.common.message.CreateAclsResponseData;
import org.apache.kafka.common.message.CreateAclsResponseData.AclCreationResult;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;

/** CreateAcls 1-3. Creating an ACL that exists succeeds and changes nothing. */
record CreateAclsHandler(MetadataController controller) implements ApiHandler<CreateAclsRequestData> {
    private static final int MAX_ACLS = 100_000;

    @Override
    public ApiSpec<CreateAclsRequestData> spec() {
        return ApiSpec.of(ApiKeys.CREATE_ACLS, CreateAclsRequestData.class, 1, 3);
    }

    @Override
    public void handle(CreateAclsRequestData request, RequestExchange exchange) {
        List<ApiError> results = new ArrayList<>();
        controller.changeAccess(
                current -> plan(request, current.acls(), results),
                stored -> exchange.reply(new CreateAclsResponseData()
                        .setResults(results.stream()
                                .map(result -> result.isFailure() ? result : stored)
                                .map(result -> new AclCreationResult()
                                        .setErrorCode(result.error().code())
                                        .setErrorMessage(result.message()))
                                .toList())));
    }

    private static List<TableChange> plan(CreateAclsRequestData request, AclIndex current, List<ApiError> results) {
        Set<AclBinding> added = new LinkedHashSet<>();
        int room = MAX_ACLS - current.size();
        for (AclCreation asked : request.creations()) {
            try {
                AclBinding acl = AclWire.binding(asked);
                boolean isNew = !current.contains(acl) && !added.contains(acl);
                boolean fits = !isNew || added.size() < room;
                if (isNew && fits) {
                    added.add(acl);
                }
                results.add(
                        fits
                                ? ApiError.NONE
                                : new ApiError(Errors.POLICY_VIOLATION, "There may be " + MAX_ACLS + " ACLs."));
            } catch (IllegalArgumentException invalid) {
                results.add(new ApiError(Errors.INVALID_REQUEST, invalid.getMessage()));
            }
        }
        return added.stream().map(AccessRecords::putAcl).toList();
    }
}
