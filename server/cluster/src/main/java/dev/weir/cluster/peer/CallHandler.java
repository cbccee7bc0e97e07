package dev.weir.cluster.peer;

import java.io.IOException;
import java.nio.ByteBuffer;

/** Serves one kind of call, on a thread that it must not block for long. The request is valid until it returns. */
public interface CallHandler {
    void handle(int caller, ByteBuffer request, Responder responder) throws IOException;

    /** Call one of its methods, once, from any thread. */
    interface Responder {
        void reply(PeerPayload answer);

        /** Says that nothing was done. */
        void refuse(String reason);
    }
}
