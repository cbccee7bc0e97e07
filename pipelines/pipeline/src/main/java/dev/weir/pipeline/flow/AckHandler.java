package dev.weir.pipeline.flow;

/** Hears what became of a batch. */
public interface AckHandler {
    /** Called once, when each message is written, dropped, abandoned or forfeited. */
    void settled();

    /** Called any number of times before that. Each refusal needs exactly one verdict. */
    void refused(Nack nack);
}
