package dev.weir.broker.group;

import dev.weir.log.loop.Loop;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Copies the commits of a coordinator's groups, a few groups at a time, so that its loop serves clients in between. */
final class ProgressCopy {
    private static final int COMMITS_PER_STEP = 500;

    private final CompletableFuture<List<GroupProgress>> answer = new CompletableFuture<>();
    private final List<GroupProgress> copies = new ArrayList<>();
    private final Loop loop;
    private final boolean withSubscriptions;

    private ProgressCopy(Loop loop, boolean withSubscriptions) {
        this.loop = loop;
        this.withSubscriptions = withSubscriptions;
    }

    /** Callable from any thread. */
    static CompletableFuture<List<GroupProgress>> of(GroupCoordinator coordinator, boolean withSubscriptions) {
        ProgressCopy copy = new ProgressCopy(coordinator.loop(), withSubscriptions);
        coordinator
                .loop()
                .execute(() -> copy.orFail(
                        () -> copy.step(coordinator.existingGroups().toList().iterator())));
        return copy.answer;
    }

    private void step(Iterator<Group> groups) {
        for (int work = 0; work < COMMITS_PER_STEP && groups.hasNext(); ) {
            Group group = groups.next();
            if (group.exists()) {
                copies.add(GroupProgress.of(group, withSubscriptions));
            }
            work += 1 + group.offsets().size();
        }
        if (groups.hasNext()) {
            // A task that is merely queued would run before the loop looks at its sockets again.
            loop.schedule(0, () -> orFail(() -> step(groups)));
        } else {
            answer.complete(copies);
        }
    }

    private void orFail(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException failure) {
            answer.completeExceptionally(failure);
        }
    }
}
