package dev.weir.pipeline.processors;

import dev.weir.bloblang.BloblangException;
import dev.weir.bloblang.Mapping;
import dev.weir.pipeline.api.Attachment;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.ProcessorConfig;
import dev.weir.pipeline.api.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Sends each message through the processors of the first case that it passes. */
final class SwitchProcessor implements Processor {
    private static final Field<Optional<Mapping>> CHECK =
            Field.optional("check", Type.mapping(), "A query that gives a boolean. With none, every message passes.");
    private static final Field<List<ProcessorConfig>> PROCESSORS =
            Field.withDefault("processors", Type.listOf(Type.processor()), "[]", "Run on the messages that pass.");
    private static final Field<Boolean> FALLTHROUGH = Field.withDefault(
            "fallthrough", Type.bool(), "false", "Whether the results also go through the next case.");
    private static final Field<Boolean> CONTINUE = Field.withDefault(
            "continue", Type.bool(), "false", "Whether the results are also offered to the later cases.");

    static final Component COMPONENT = Component.processor(
            "switch",
            "Runs the processors of the first case whose check a message passes. The batch keeps its order, and a"
                    + " message whose check fails is flagged.",
            Type.listOf(Type.block(CHECK, PROCESSORS, FALLTHROUGH, CONTINUE).convert(config -> {
                if (config.get(FALLTHROUGH) && config.get(CONTINUE)) {
                    throw new IllegalArgumentException("a case has fallthrough or continue, not both");
                }
                return config;
            })),
            SwitchProcessor::new);

    private final Attachment<Integer> origin = Attachment.of(Integer.class);
    private final List<Case> cases;

    private SwitchProcessor(List<Config> configs, Context context) {
        cases = configs.stream()
                .map(config -> new Case(
                        config.get(CHECK).orElse(null),
                        context.processors(config.get(PROCESSORS)),
                        config.get(FALLTHROUGH),
                        config.get(CONTINUE)))
                .toList();
    }

    @Override
    public List<List<Message>> process(List<Message> batch) throws InterruptedException {
        List<Message> remaining = IntStream.range(0, batch.size())
                .mapToObj(index ->
                        batch.size() == 1 ? batch.get(0) : batch.get(index).with(origin, index))
                .toList();
        List<Message> done = new ArrayList<>(batch.size());
        List<Message> fallingThrough = List.of();
        for (Case next : cases) {
            if (next.check() != null && next.check().readsErrors()) {
                remaining = Message.withErrorsChecked(remaining);
            }
            List<Message> passed = new ArrayList<>(fallingThrough);
            List<Message> failed = new ArrayList<>();
            for (int index = 0; index < remaining.size(); index++) {
                try {
                    boolean passes = next.check() == null || next.check().check(remaining, index);
                    (passes ? passed : failed).add(remaining.get(index));
                } catch (BloblangException failure) {
                    done.add(remaining
                            .get(index)
                            .withError("failed to test case " + cases.indexOf(next) + ": " + failure.getMessage()));
                }
            }
            remaining = failed;
            List<Message> results = passed.isEmpty()
                    ? passed
                    : BatchSteps.flatten(next.processors().process(passed));
            fallingThrough = next.fallthrough() ? results : List.of();
            (next.continues() ? failed : done).addAll(next.fallthrough() ? List.of() : results);
        }
        done.addAll(fallingThrough);
        done.addAll(remaining);
        done.sort(Comparator.comparingInt(this::firstOriginOf));
        return List.of(done);
    }

    private int firstOriginOf(Message message) {
        List<Integer> origins = message.attached(origin);
        return origins.isEmpty() ? Integer.MAX_VALUE : Collections.min(origins);
    }

    private record Case(@Nullable Mapping check, Processor processors, boolean fallthrough, boolean continues) {}
}
