package dev.weir.pipeline.flow;

import java.util.ArrayList;
import java.util.List;

/**
 * One refusal that was reported to several handlers. It is abandoned once all of them say so, and retried as soon as one
 * does: the others may be queued behind that one, and unable to answer.
 */
public final class SharedVerdict implements Nack.Verdict {
    private final Nack.Verdict verdict;
    private final Runnable beforeAbandoning;
    private final List<Runnable> awaitingRetry = new ArrayList<>();
    private int notAbandoned;
    private boolean retryIsOver;

    public SharedVerdict(Nack.Verdict verdict, int handlers, Runnable beforeAbandoning) {
        this.verdict = verdict;
        this.notAbandoned = handlers;
        this.beforeAbandoning = beforeAbandoning;
    }

    @Override
    public void retry(Runnable whenOver) {
        if (retryIsOver) {
            whenOver.run();
            return;
        }
        awaitingRetry.add(whenOver);
        if (awaitingRetry.size() == 1) {
            verdict.retry(() -> {
                retryIsOver = true;
                awaitingRetry.forEach(Runnable::run);
            });
        }
    }

    @Override
    public void abandon() {
        if (--notAbandoned == 0) {
            beforeAbandoning.run();
            verdict.abandon();
        }
    }
}
