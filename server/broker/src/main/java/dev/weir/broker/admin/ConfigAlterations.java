package dev.weir.broker.admin;

import dev.weir.broker.api.ResponseGather;
import dev.weir.broker.metadata.ConfigureTopic;
import dev.weir.broker.metadata.MetadataController;
import dev.weir.broker.metadata.SettingsEdit;
import dev.weir.broker.topicconfig.TopicDefaults;
import dev.weir.nodesettings.GroupSettings;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;

/** Carries out the requests of both config-altering APIs. Each resource changes wholly or not at all. */
record ConfigAlterations(MetadataController controller, TopicDefaults topicDefaults, ResourceRows rows) {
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
        boolean ofBroker = asked.resource().type() == ConfigResource.Type.BROKER;
        ConfigAlteration alteration = ofBroker ? withoutFixedSettings(asked, present) : asked;
        alteration.checkForm();
        if (asked.resource().type() == ConfigResource.Type.TOPIC) {
            SettingsEdit edit =
                    current -> topicDefaults.checkNew(alteration.applyTo(current, topicDefaults.settings()));
            controller.change(
                    List.of(new ConfigureTopic(asked.name(), edit)),
                    validateOnly,
                    results -> done.accept(results.get(0).error()));
            return;
        }
        SettingsEdit edit = ofBroker
                ? current ->
                        InertBrokerSettings.check(alteration.applyTo(current, InertBrokerSettings.CATALOG.defaults()))
                : current -> GroupSettings.parse(alteration.applyTo(current, GroupSettings.CATALOG.defaults()))
                        .overrides();
        controller.changeSettings(asked.resource(), edit, validateOnly, done);
    }

    /** What DescribeConfigs returned can be written back, but the node's own settings change only with a restart. */
    private static ConfigAlteration withoutFixedSettings(ConfigAlteration asked, List<ConfigRow> present)
            throws ItemRefusal {
        Predicate<ConfigAlteration.Step> isFixed =
                step -> InertBrokerSettings.CATALOG.find(step.key()).isEmpty();
        for (ConfigAlteration.Step step : asked.steps()) {
            boolean changesNothing = step.operation() == AlterConfigOp.OpType.DELETE
                    || (step.operation() == AlterConfigOp.OpType.SET
                            && present.stream()
                                    .anyMatch(row -> row.name().equals(step.key())
                                            && Objects.equals(row.effective().value(), step.value())));
            if (isFixed.test(step) && !changesNothing) {
                throw new ItemRefusal(
                        Errors.INVALID_REQUEST,
                        step.key() + " cannot be changed while the node runs. Set it on each topic, or in the node's"
                                + " settings.");
            }
        }
        return asked.without(isFixed);
    }
}
