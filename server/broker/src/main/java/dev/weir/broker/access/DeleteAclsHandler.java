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
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.message.DeleteAclsRequestData;
import org.apache.kafka.common.message.DeleteAclsRequestData.DeleteAclsFilter;
import org.apache.kafka.common.message.DeleteAclsResponseData;
import org.apache.kafka.common.message.DeleteAclsResponseData.DeleteAclsFilterResult;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;
import org.apache.kafka.common.requests.DeleteAclsResponse;

/** DeleteAcls 1-3. An ACL that several filters match is listed under each, as in Kafka. */
record DeleteAclsHandler(MetadataController controller) implements ApiHandler<DeleteAclsRequestData> {
    /** A filter that names no principal is tried on every ACL, on the controller's loop. */
    private static final long MAX_COMPARISONS = 10_000_000;

    private static final int MAX_MATCHES = 100_000;

    @Override
    public ApiSpec<DeleteAclsRequestData> spec() {
        return ApiSpec.of(ApiKeys.DELETE_ACLS, DeleteAclsRequestData.class, 1, 3);
    }

    @Override
    public void handle(DeleteAclsRequestData request, RequestExchange exchange) {
        List<DeleteAclsFilterResult> results = new ArrayList<>();
        controller.changeAccess(current -> plan(request, current.acls(), results), stored -> {
            results.replaceAll(result ->
                    stored.isFailure() && result.errorCode() == Errors.NONE.code() ? resultOf(stored) : result);
            exchange.reply(new DeleteAclsResponseData().setFilterResults(results));
        });
    }

    private static List<TableChange> plan(
            DeleteAclsRequestData request, AclIndex acls, List<DeleteAclsFilterResult> results) {
        Set<AclBinding> removed = new LinkedHashSet<>();
        long matches = 0;
        long comparisons = 0;
        for (DeleteAclsFilter asked : request.filters()) {
            if (matches >= MAX_MATCHES || comparisons >= MAX_COMPARISONS) {
                results.add(resultOf(new ApiError(
                        Errors.POLICY_VIOLATION, "The request has too many filters. Send this one in another.")));
                continue;
            }
            try {
                AclBindingFilter filter = AclWire.filter(
                        asked.resourceTypeFilter(),
                        asked.resourceNameFilter(),
                        asked.patternTypeFilter(),
                        asked.principalFilter(),
                        asked.hostFilter(),
                        asked.operation(),
                        asked.permissionType());
                List<AclBinding> candidates = acls.candidatesFor(filter).toList();
                comparisons += candidates.size();
                List<AclBinding> found =
                        candidates.stream().filter(filter::matches).toList();
                matches += found.size();
                removed.addAll(found);
                results.add(resultOf(ApiError.NONE)
                        .setMatchingAcls(found.stream()
                                .map(acl -> DeleteAclsResponse.matchingAcl(acl, ApiError.NONE))
                                .toList()));
            } catch (IllegalArgumentException invalid) {
                results.add(resultOf(new ApiError(Errors.INVALID_REQUEST, invalid.getMessage())));
            }
        }
        return removed.stream().map(AccessRecords::removeAcl).toList();
    }

    private static DeleteAclsFilterResult resultOf(ApiError error) {
        return new DeleteAclsFilterResult().setErrorCode(error.error().code()).setErrorMessage(error.message());
    }
}
