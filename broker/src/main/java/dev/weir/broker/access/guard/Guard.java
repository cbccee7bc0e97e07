package dev.weir.broker.access.guard;

/** Checks the requests of one API, on the connection's loop. It may change the request. */
interface Guard<Q, R> {
    void check(Q request, Passage<R> passage) throws Denial;
}
