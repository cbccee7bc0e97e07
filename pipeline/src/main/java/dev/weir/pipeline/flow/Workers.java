package dev.weir.pipeline.flow;

/** Runs blocking work away from the owner thread. */
public interface Workers {
    interface Running {
        void interrupt();
    }

    /** {@code whenDone} runs on the owner thread, in a later turn, and sees all that the work wrote */
    Running start(Runnable work, Runnable whenDone);
}
