package dev.weir.broker.admin;

import dev.weir.broker.api.ResponseGather;
import dev.weir.broker.metadata.ConfigureTopic;
import dev.weir.broker.metadata.MetadataController;
import dev.weir.broker.metadata.SettingsEdit;
import dev.weir.broker.topicconfig.TopicDefaults;
import dev.weir.nodesettings.GroupSettings;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;

/** Carries out the requests of both config-altering APIs. Each resource changes wholly or not at all. */
record ConfigAlterations(
        MetadataController controller,
        Supplier<TopicDefaults> topicDefaults,
        ResourceRows rows,
        BrokerAlterations brokers) {
    /** Reports each resource's outcome, from any thread but one at a time, and then runs {@code done}. */
    void run(
            List<ConfigAlteration> asked,
            boolean validateOnly,
            BiConsumer<ConfigAlteration, ApiError> report,
            Runnable done) {
        Map<ConfigResource, Long> mentions =
                asked.stream().collect(Collectors.groupingBy(ConfigAlteration::resource, Collectors.counting()));
        ApiError[] outcomes = new ApiError[asked.size()];
        ResponseGather gather = new ResponseGather(() -> {
            for (int i = 0; i < outcomes.length; i++) {
                report.accept(asked.get(i), outcomes[i]);
            }
            done.run();
        });
        for (int i = 0; i < outcomes.length; i++) {
            int position = i;
            gather.addPart();
            Consumer<ApiError> finish = error -> {
                outcomes[position] = error.isSuccess() ? error : new ItemRefusal(error).error();
                gather.partDone();
            };
            try {
                if (mentions.getOrDefault(asked.get(i).resource(), 0L) > 1) {
                    throw new ItemRefusal(Errors.INVALID_REQUEST, "The request names this resource more than once.");
                }
                start(asked.get(i), validateOnly, finish);
            } catch (ItemRefusal refusal) {
                finish.accept(refusal.error());
            }
        }
        gather.seal();
    }

    private void start(ConfigAlteration asked, boolean validateOnly, Consumer<ApiError> done) throws ItemRefusal {
        List<ConfigRow> present = rows.of(asked.type(), asked.name());
        if (asked.resource().type() == ConfigResource.Type.BROKER) {
            brokers.alter(asked, present, validateOnly, done);
            return;
        }
        asked.checkForm();
        if (asked.resource().type() == ConfigResource.Type.BROKER_LOGGER) {
            brokers.alterLoggers(asked, validateOnly, done);
            return;
        }
        if (asked.resource().type() == ConfigResource.Type.TOPIC) {
            SettingsEdit edit = current -> topicDefaults
                    .get()
                    .checkNew(asked.applyTo(current, topicDefaults.get().settings()));
            controller.change(
                    List.of(new ConfigureTopic(asked.name(), edit)),
                    validateOnly,
                    results -> done.accept(results.get(0).error()));
            return;
        }
        SettingsEdit edit = current -> GroupSettings.parse(asked.applyTo(current, GroupSettings.CATALOG.defaults()))
                .overrides();
        controller.changeSettings(asked.resource(), edit, validateOnly, done);
    }
}
