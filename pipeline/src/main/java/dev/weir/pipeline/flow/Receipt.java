package dev.weir.pipeline.flow;

/** Hears what became of a parcel. */
public interface Receipt {
    /** Called once, when each message is written, dropped, abandoned or forfeited. */
    void settled();

    /** Called any number of times before that. Each refusal needs exactly one verdict. */
    void refused(Refusal refusal);
}
