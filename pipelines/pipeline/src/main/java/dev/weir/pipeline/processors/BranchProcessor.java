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
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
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

    static final Component COMPONENT = Component.processor(
            "branch",
            "Runs processors on a part of each message and maps their result back. If any step fails, the message goes"
                    + " on unchanged and flagged.",
            Type.block(REQUEST_MAP, PROCESSORS, RESULT_MAP),
            BranchProcessor::new);

    private final Attachment<Integer> origin = Attachment.of(Integer.class);
    private final @Nullable Mapping requestMap;
    private final Processor children;
    private final @Nullable Mapping resultMap;

    private BranchProcessor(Config config, Context context) {
        requestMap = config.get(REQUEST_MAP).orElse(null);
        children = context.processors(config.get(PROCESSORS));
        resultMap = config.get(RESULT_MAP).orElse(null);
    }

    @Override
    public List<List<Message>> process(List<Message> given) throws InterruptedException {
        List<Message> batch = requestMap != null && requestMap.readsErrors() ? Message.withErrorsChecked(given) : given;
        List<Message> outcome = new ArrayList<>(batch);
        List<Message> requests = new ArrayList<>();
        List<Integer> asked = new ArrayList<>();
        BatchGrowth growth = new BatchGrowth(batch);
        for (int index = 0; index < batch.size(); index++) {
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
                outcome.set(index, batch.get(index).withError("request mapping failed: " + failure.getMessage()));
            }
        }
        List<Message> results = requests.isEmpty() ? List.of() : BatchSteps.flatten(children.process(requests));
        if (results.size() != requests.size()) {
            String reason =
                    "message count from branch processors does not match request, started with %d messages, finished with %d"
                            .formatted(requests.size(), results.size());
            asked.forEach(index -> outcome.set(index, batch.get(index).withError(reason)));
            return List.of(outcome);
        }
        List<Message> aligned = inOrderOfRequests(results, asked);
        growth = new BatchGrowth(batch);
        for (int i = 0; i < asked.size(); i++) {
            outcome.set(asked.get(i), mapBack(batch.get(asked.get(i)), aligned, i, growth));
        }
        return List.of(outcome);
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

    private Message mapBack(Message original, List<Message> results, int index, BatchGrowth growth)
            throws InterruptedException {
        String error = results.get(index).error();
        if (error != null) {
            return original.withError("processors failed: " + error);
        }
        if (resultMap == null) {
            return original;
        }
        try {
            MappingResult result = resultMap.mapOnto(original, results, index);
            Message mapped = result.isDeleted() ? original : original.withResult(result);
            growth.count(original, List.of(mapped));
            return mapped;
        } catch (BloblangException | IOException failure) {
            return original.withError("result mapping failed: " + failure.getMessage());
        }
    }
}
