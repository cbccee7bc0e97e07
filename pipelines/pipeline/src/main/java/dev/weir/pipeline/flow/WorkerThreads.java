package dev.weir.pipeline.flow;

/** Runs blocking work away from the owner thread. */
public interface WorkerThreads {
    interface Running {
        void interrupt();
    }

    /** {@code whenDone} runs on the owner thread, in a later turn, and sees all that the work wrote */
    Running start(Runnable work, Runnable whenDone);

    /** Threads of one stage. What is started while all are busy waits in order, for the first that is free. */
    interface StagePool {
        Running start(Runnable work, Runnable whenDone);
    }

    StagePool atMost(int threads);
}
