package dev.weir.pipeline.processors;

import dev.weir.bloblang.BloblangException;
import dev.weir.bloblang.Mapping;
import dev.weir.bloblang.MappingResult;
import dev.weir.pipeline.api.Attachment;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.ProcessorConfig;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Runs child processors on a request made from each message, and maps what they return back into the message. */
final class BranchProcessor implements Processor {
    private static final Field<Optional<Mapping>> REQUEST_MAP = Field.optional(
            "request_map",
            Type.mapping(),
            "Makes the request, which is empty unless it assigns `root`. A message that it deletes skips the branch.");
    private static final Field<List<ProcessorConfig>> PROCESSORS = Field.required(
            "processors", Type.listOf(Type.processor()), "They must return one result for each request.");
    private static final Field<Optional<Mapping>> RESULT_MAP = Field.optional(
            "result_map", Type.mapping(), "Reads the result as `this`, and changes the original message as `root`.");

    static final Type<Config> FIELDS = Type.block(REQUEST_MAP, PROCESSORS, RESULT_MAP);

    static final Component COMPONENT = Component.processor(
            "branch",
            "Runs processors on a part of each message and maps their result back. If any step fails, the message goes"
                    + " on unchanged and flagged.",
            FIELDS,
            BranchProcessor::new);

    private final Attachment<Integer> origin = Attachment.of(Integer.class);
    private final @Nullable Mapping requestMap;
    private final Processor children;
    private final Config config;
    private final @Nullable Mapping resultMap;

    BranchProcessor(Config config, Context context) {
        this.config = config;
        requestMap = config.get(REQUEST_MAP).orElse(null);
        children = context.processors(config.get(PROCESSORS));
        resultMap = config.get(RESULT_MAP).orElse(null);
    }

    /**
     * What the children made of a batch.
     *
     * @param asked the index in the batch of each result
     * @param failures by index in the batch. Any other message has skipped the branch
     */
    record Answers(List<Integer> asked, List<Message> results, Map<Integer, String> failures) {}

    /** As {@link #dependsOn}, before either is built. */
    static boolean configDependsOn(Config one, Config other) {
        return one.get(REQUEST_MAP)
                .flatMap(request -> other.get(RESULT_MAP).filter(request::dependsOn))
                .isPresent();
    }

    /** Whether its request reads what the other's result assigns. */
    boolean dependsOn(BranchProcessor other) {
        return configDependsOn(config, other.config);
    }

    @Override
    public List<List<Message>> process(List<Message> given) throws InterruptedException {
        List<Message> batch = requestMap != null && requestMap.readsErrors() ? Message.withErrorsChecked(given) : given;
        List<Message> outcome = new ArrayList<>(batch);
        Answers answers = ask(batch, index -> true);
        mapBack(answers, outcome);
        answers.failures()
                .forEach((index, reason) -> outcome.set(index, batch.get(index).withError(reason)));
        return List.of(outcome);
    }

    Answers ask(List<Message> batch, IntPredicate isWanted) throws InterruptedException {
        List<Message> requests = new ArrayList<>();
        List<Integer> asked = new ArrayList<>();
        Map<Integer, String> failures = new HashMap<>();
        BatchGrowth growth = new BatchGrowth(batch);
        for (int index = 0; index < batch.size(); index++) {
            if (!isWanted.test(index)) {
                continue;
            }
            try {
                MappingResult request = requestMap == null ? null : requestMap.map(batch, index);
                if (request == null || !request.isDeleted()) {
                    Message message = request == null
                            ? batch.get(index)
                            : batch.get(index).withBytes(new byte[0]).withResult(request);
                    growth.count(batch.get(index), List.of(message));
                    requests.add(message.withoutError().with(origin, index));
                    asked.add(index);
                }
            } catch (BloblangException | IOException failure) {
                failures.put(index, "request mapping failed: " + failure.getMessage());
            }
        }
        List<Message> results = requests.isEmpty() ? List.of() : BatchSteps.flatten(children.process(requests));
        if (results.size() == requests.size()) {
            return new Answers(asked, inOrderOfRequests(results, asked), failures);
        }
        String reason =
                "message count from branch processors does not match request, started with %d messages, finished with %d"
                        .formatted(requests.size(), results.size());
        asked.forEach(index -> failures.put(index, reason));
        return new Answers(List.of(), List.of(), failures);
    }

    /** Children that regroup may reorder. Where each result still names one request, that is undone. */
    private List<Message> inOrderOfRequests(List<Message> results, List<Integer> asked) {
        SortedMap<Integer, Message> byOrigin = new TreeMap<>();
        for (Message result : results) {
            List<Integer> origins = result.attached(origin);
            if (origins.size() == 1) {
                byOrigin.put(origins.get(0), result);
            }
        }
        return byOrigin.size() == asked.size() ? List.copyOf(byOrigin.values()) : results;
    }

    /** Replaces messages of the batch, and adds to the failures. */
    void mapBack(Answers answers, List<Message> batch) throws InterruptedException {
        BatchGrowth growth = new BatchGrowth(batch);
        for (int i = 0; i < answers.asked().size(); i++) {
            int index = answers.asked().get(i);
            String error = answers.results().get(i).error();
            if (error != null) {
                answers.failures().put(index, "processors failed: " + error);
            } else if (resultMap != null) {
                try {
                    Message original = batch.get(index);
                    MappingResult result = resultMap.mapOnto(original, answers.results(), i);
                    Message mapped = result.isDeleted() ? original : original.withResult(result);
                    growth.count(original, List.of(mapped));
                    batch.set(index, mapped);
                } catch (BloblangException | IOException failure) {
                    answers.failures().put(index, "result mapping failed: " + failure.getMessage());
                }
            }
        }
    }
}
