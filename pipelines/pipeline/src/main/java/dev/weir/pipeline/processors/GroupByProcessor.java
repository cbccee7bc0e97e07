package dev.weir.pipeline.processors;

import dev.weir.bloblang.BloblangException;
import dev.weir.bloblang.Mapping;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.ProcessorConfig;
import dev.weir.pipeline.api.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Makes a batch of the messages that pass each check. */
record GroupByProcessor(List<Group> groups) implements Processor {
    private static final Field<Mapping> CHECK =
            Field.required("check", Type.mapping(), "A query that gives a boolean.");
    private static final Field<List<ProcessorConfig>> PROCESSORS =
            Field.withDefault("processors", Type.listOf(Type.processor()), "[]", "Run on the group's batch.");

    static final Component COMPONENT = Component.processor(
            "group_by",
            "Puts each message into the batch of the first group whose check it passes. Those that pass none make a last batch, as do those whose check fails, which are flagged.",
            Type.listOf(Type.block(CHECK, PROCESSORS)),
            (configs, context) -> new GroupByProcessor(configs.stream()
                    .map(config -> new Group(config.get(CHECK), context.processors(config.get(PROCESSORS))))
                    .toList()));

    private record Group(Mapping check, Processor processors) {}

    @Override
    public List<List<Message>> process(List<Message> batch) throws InterruptedException {
        List<List<Message>> members = Stream.<List<Message>>generate(ArrayList::new)
                .limit(groups.size() + 1L)
                .toList();
        for (int index = 0; index < batch.size(); index++) {
            place(batch, index, members);
        }
        List<List<Message>> results = new ArrayList<>();
        for (int group = 0; group < groups.size(); group++) {
            results.addAll(groups.get(group).processors().process(members.get(group)));
        }
        results.add(members.get(groups.size()));
        return results;
    }

    private void place(List<Message> batch, int index, List<List<Message>> members) {
        List<Message> message = List.of(batch.get(index));
        int group = 0;
        try {
            for (; group < groups.size(); group++) {
                Mapping check = groups.get(group).check();
                message = check.readsErrors() ? Message.withErrorsChecked(message) : message;
                if (check.check(batch, index)) {
                    break;
                }
            }
            members.get(group).addAll(message);
        } catch (BloblangException failure) {
            members.get(groups.size())
                    .addAll(BatchSteps.flagged(message, "failed to test group " + group + ": " + failure.getMessage()));
        }
    }
}
