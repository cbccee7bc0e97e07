package dev.weir.broker.access.guard;

/** Checks the requests of one API, on the connection's loop. It may change the request. */
interface ApiGuard<Q, R> {
    void check(Q request, GuardedRequest<R> guarded) throws DeniedResponses;
}
