package dev.weir.pipeline.processors;

import static java.util.Objects.requireNonNull;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Runs branches tier by tier, and those of one tier at the same time. */
final class WorkflowProcessor implements Processor {
    private static final Field<String> META_PATH = Field.withDefault(
            "meta_path",
            Type.string(),
            "meta.workflow",
            "Where in the document it lists the branches that `succeeded`, were `skipped` and `failed`. A failed branch then does not flag the message. If it is empty, one does.");
    private static final Field<List<List<String>>> ORDER = Field.withDefault(
            "order",
            Type.listOf(Type.listOf(Type.string())),
            "[]",
            "The tiers, each a list of branches or of labels of `processor_resources`. Without it, a branch comes after those whose `result_map` assigns what its `request_map` reads.");
    private static final Field<List<String>> BRANCH_RESOURCES = Field.withDefault(
            "branch_resources", Type.listOf(Type.processorLabel()), "[]", "More branches, from `processor_resources`.");
    private static final Field<Map<String, Config>> BRANCHES = Field.withDefault(
            "branches", Type.mapOf(BranchProcessor.FIELDS), "{}", "Each with the fields of a `branch`.");

    static final Component COMPONENT = Component.processor(
            "workflow",
            "Runs several branches on each message, and at the same time those that do not need each other's results.",
            Type.block(META_PATH, ORDER, BRANCH_RESOURCES, BRANCHES).convert(WorkflowProcessor::checked),
            WorkflowProcessor::new);

    private final String metaPath;
    private final Map<String, BranchProcessor> branches = new HashMap<>();
    private final List<List<String>> tiers;
    private final ConcurrentSteps steps = new ConcurrentSteps();

    private static Config checked(Config config) {
        Set<String> names = new TreeSet<>(config.get(BRANCHES).keySet());
        for (String label : config.get(BRANCH_RESOURCES)) {
            if (!names.add(label)) {
                throw new IllegalArgumentException("there are two branches named '" + label + "'");
            }
        }
        if (config.get(ORDER).isEmpty()) {
            WorkflowTiers.resolve(config.get(BRANCHES), BranchProcessor::configDependsOn);
        } else {
            WorkflowTiers.check(config.get(ORDER), names);
        }
        return config;
    }

    private WorkflowProcessor(Config config, Context context) {
        metaPath = config.get(META_PATH);
        config.get(BRANCHES).forEach((name, branch) -> branches.put(name, new BranchProcessor(branch, context)));
        Stream.concat(
                        config.get(BRANCH_RESOURCES).stream(),
                        config.get(ORDER).stream().flatMap(List::stream))
                .forEach(name ->
                        branches.computeIfAbsent(name, label -> (BranchProcessor) context.branchResource(label)));
        tiers = config.get(ORDER).isEmpty()
                ? WorkflowTiers.resolve(branches, BranchProcessor::dependsOn)
                : config.get(ORDER);
    }

    @Override
    public List<List<Message>> process(List<Message> given) throws InterruptedException {
        List<Message> batch = new ArrayList<>(given);
        List<WorkflowRecord> records = batch.stream()
                .map(message -> new WorkflowRecord(message, metaPath))
                .toList();
        for (List<String> tier : tiers) {
            // As in Benthos, a branch does not see a flag from before the workflow.
            List<Message> before = batch.stream().map(Message::withoutError).toList();
            List<BranchProcessor.Answers> answers = steps.run(
                    tier.size(),
                    tier.size(),
                    branch -> branchOf(tier.get(branch))
                            .ask(before, index -> records.get(index).wants(tier.get(branch))));
            for (int branch = 0; branch < tier.size(); branch++) {
                BranchProcessor.Answers own = answers.get(branch);
                branchOf(tier.get(branch)).mapBack(own, batch);
                Set<Integer> answered = Set.copyOf(own.asked());
                for (int index = 0; index < batch.size(); index++) {
                    records.get(index)
                            .note(
                                    tier.get(branch),
                                    answered.contains(index),
                                    own.failures().get(index));
                }
            }
        }
        return List.of(IntStream.range(0, batch.size())
                .mapToObj(index -> records.get(index).addTo(batch.get(index)))
                .toList());
    }

    private BranchProcessor branchOf(String name) {
        return requireNonNull(branches.get(name));
    }

    @Override
    public void close() {
        steps.close();
    }
}
