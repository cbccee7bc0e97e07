package dev.weir.broker.group;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.api.ResponseGather;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;
import org.apache.kafka.common.message.ListGroupsRequestData;
import org.apache.kafka.common.message.ListGroupsResponseData;
import org.apache.kafka.common.message.ListGroupsResponseData.ListedGroup;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** ListGroups 0-5. Filters ignore case. With a coordinator lane offline the list is partial, and says so. */
record ListGroupsHandler(GroupRouter router) implements ApiHandler<ListGroupsRequestData> {

    @Override
    public ApiSpec<ListGroupsRequestData> spec() {
        return ApiSpec.of(ApiKeys.LIST_GROUPS, ListGroupsRequestData.class, 0, 5);
    }

    @Override
    public void handle(ListGroupsRequestData request, RequestExchange exchange) {
        Errors error = router.coordinators().allAvailable() ? Errors.NONE : Errors.COORDINATOR_NOT_AVAILABLE;
        Set<String> states = ignoringCase(request.statesFilter());
        Set<String> types = ignoringCase(request.typesFilter());
        Queue<ListedGroup> found = new ConcurrentLinkedQueue<>();
        ResponseGather gather = new ResponseGather(() -> exchange.reply(new ListGroupsResponseData()
                .setErrorCode(error.code())
                .setGroups(found.stream()
                        .filter(group -> states.isEmpty() || states.contains(group.groupState()))
                        .filter(group -> types.isEmpty() || types.contains(group.groupType()))
                        .sorted(Comparator.comparing(ListedGroup::groupId))
                        .toList())));
        for (GroupCoordinator coordinator : router.coordinators().all()) {
            gather.addPart();
            coordinator.loop().execute(() -> {
                coordinator.existingGroups().map(ListGroupsHandler::row).forEach(found::add);
                gather.partDone();
            });
        }
        gather.seal();
    }

    private static ListedGroup row(Group group) {
        return new ListedGroup()
                .setGroupId(group.groupId())
                .setProtocolType(group.members().protocolType())
                .setGroupState(group.members().stateName())
                .setGroupType(group.members().groupType());
    }

    private static Set<String> ignoringCase(List<String> filter) {
        return filter.stream()
                .map(String::strip)
                .collect(Collectors.toCollection(() -> new TreeSet<>(String.CASE_INSENSITIVE_ORDER)));
    }
}
