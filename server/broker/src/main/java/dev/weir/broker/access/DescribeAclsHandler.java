package dev.weir.broker.access;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.catalog.Catalog;
import org.apache.kafka.common.acl.AclBindingFilter;
import org.apache.kafka.common.message.DescribeAclsRequestData;
import org.apache.kafka.common.message.DescribeAclsResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.DescribeAclsResponse;

/** DescribeAcls 1-3. */
record DescribeAclsHandler(Catalog catalog) implements ApiHandler<DescribeAclsRequestData> {
    @Override
    public ApiSpec<DescribeAclsRequestData> spec() {
        return ApiSpec.of(ApiKeys.DESCRIBE_ACLS, DescribeAclsRequestData.class, 1, 3);
    }

    @Override
    public void handle(DescribeAclsRequestData request, RequestExchange exchange) {
        var response = new DescribeAclsResponseData().setErrorMessage(null);
        try {
            AclBindingFilter filter = AclWire.filter(
                    request.resourceTypeFilter(),
                    request.resourceNameFilter(),
                    request.patternTypeFilter(),
                    request.principalFilter(),
                    request.hostFilter(),
                    request.operation(),
                    request.permissionType());
            response.setResources(DescribeAclsResponse.aclsResources(catalog.access()
                    .acls()
                    .candidatesFor(filter)
                    .filter(filter::matches)
                    .toList()));
        } catch (IllegalArgumentException invalid) {
            response.setErrorCode(Errors.INVALID_REQUEST.code()).setErrorMessage(invalid.getMessage());
        }
        exchange.reply(response);
    }
}
